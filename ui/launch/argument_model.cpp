#include "ui/launch/argument_model.h"

#include "data/arguments/buffer_spec.h"
#include "plan/launch_edits.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QColor>
#include <QFont>
#include <QIcon>
#include <filesystem>

namespace clyde::ui {
namespace {

std::string shortTypeOf(const Parameter& parameter)
{
    switch (parameter.kind) {
    case Parameter::Kind::Value:
        return parameter.type.name;
    case Parameter::Kind::Image:
        return imageTypeName(parameter.imageKind, parameter.imageDimensions);
    case Parameter::Kind::Sampler:
    case Parameter::Kind::Unsupported:
        return parameter.typeName;
    default:
        return parameter.type.name + "*";
    }
}

} // namespace

ArgumentModel::ArgumentModel(LaunchDocument& document, QObject* parent)
    : QAbstractTableModel(parent), document_(document)
{
    connect(&document_, &LaunchDocument::changed, this, &ArgumentModel::refresh);
    refresh();
}

void ArgumentModel::refresh()
{
    std::vector<Row> rows;
    const Signature* kernel = document_.kernel();
    const StepReport* planned = document_.plannedStep();
    const Bindings& given = document_.step().arguments;
    for (std::size_t i = 0; kernel != nullptr && i < kernel->parameters.size(); ++i) {
        const Parameter& parameter = kernel->parameters[i];
        Row row{{.name = parameter.name},
                toQt(shortTypeOf(parameter)),
                toQt(parameter.typeName),
                parameter.takesBuffer()};
        if (planned != nullptr && i < planned->arguments.size())
            row.argument = planned->arguments[i];
        // The plan may be a moment older than the launch.
        const Binding* binding = findBinding(given, parameter.name);
        row.argument.isGuess = binding == nullptr;
        if (binding != nullptr)
            row.argument.spec = binding->text;
        rows.push_back(std::move(row));
    }
    for (const Binding& binding : given)
        if (kernel != nullptr && kernel->parameter(binding.name) == nullptr)
            rows.push_back({{.name = binding.name,
                             .spec = binding.text,
                             .problem = "the kernel has no such parameter"}});

    // A reset would close the editor in which the user is typing.
    const auto nameOfRow = [](const Row& row) { return row.argument.name; };
    if (std::ranges::equal(rows, rows_, {}, nameOfRow, nameOfRow)) {
        rows_ = std::move(rows);
        if (!rows_.empty())
            emit dataChanged(index(0, 0), index(rowCount() - 1, Value));
        return;
    }
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

int ArgumentModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ArgumentModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : Columns;
}

QVariant ArgumentModel::data(const QModelIndex& index, int role) const
{
    const Row& row = rows_.at(static_cast<std::size_t>(index.row()));
    const ArgumentReport& argument = row.argument;
    if (index.column() == Forms) {
        if (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole)
            return tr("The forms that it takes (Alt+Down)");
        return role == Qt::DecorationRole ? iconFor(Symbol::Down) : QVariant();
    }
    if (index.column() != Value) {
        if (role == Qt::ForegroundRole && index.column() == TypeName)
            return colorOf(Tone::Dim);
        if (role == Qt::DisplayRole)
            return index.column() == Name ? toQt(argument.name) : row.shortType;
        return role == Qt::ToolTipRole ? plainToolTip(row.fullType) : QVariant();
    }
    const auto fileNameOf = [](const std::string& path) {
        return std::filesystem::path(path).filename().string();
    };
    switch (role) {
    case Qt::DisplayRole:
        return toQt(withPathChanged(argument.spec, fileNameOf)) +
               (argument.isGuess ? tr("  (guess)") : "");
    case Qt::EditRole:
        return toQt(document_.withShortPath(argument.spec));
    case Qt::ToolTipRole:
        return plainToolTip(toQt(argument.problem.empty() ? argument.spec : argument.problem));
    case Qt::DecorationRole:
        return argument.problem.empty() ? QVariant() : iconFor(Symbol::Error);
    case Qt::ForegroundRole:
        return argument.isGuess ? colorOf(Tone::Dim) : QVariant();
    default:
        return {};
    }
}

Qt::ItemFlags ArgumentModel::flags(const QModelIndex& index) const
{
    const Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    return index.column() == Value ? flags | Qt::ItemIsEditable : flags;
}

bool ArgumentModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (index.column() != Value || role != Qt::EditRole)
        return false;
    const ArgumentReport argument = rows_.at(static_cast<std::size_t>(index.row())).argument;
    const std::string text = document_.withFileFound(value.toString().trimmed().toStdString());
    if (text == argument.spec || value == data(index, role))
        return true;
    document_.edit([&](Launch& launch) {
        Bindings& arguments = launch.steps.at(document_.stepIndex()).arguments;
        // A file given for a shared buffer is meant for every step that uses the buffer.
        if (text.starts_with('@') && findBinding(launch.buffers, argument.spec) != nullptr)
            setBinding(launch.buffers, argument.spec, text);
        else if (text.empty())
            removeBinding(arguments, argument.name);
        else
            setBinding(arguments, argument.name, text);
    });
    return true;
}

bool ArgumentModel::takesBuffer(int row) const
{
    return row >= 0 && rows_.at(static_cast<std::size_t>(row)).takesBuffer;
}

const Parameter* ArgumentModel::parameterIn(int row) const
{
    const Signature* kernel = document_.kernel();
    return kernel != nullptr
               ? kernel->parameter(rows_.at(static_cast<std::size_t>(row)).argument.name)
               : nullptr;
}

QString ArgumentModel::firstProblem() const
{
    for (const Row& row : rows_)
        if (!row.argument.problem.empty())
            return toQt(row.argument.name + ": " + row.argument.problem);
    return {};
}

void ArgumentModel::share(int row)
{
    const ArgumentReport argument = rows_.at(static_cast<std::size_t>(row)).argument;
    document_.edit([&](Launch& launch) { shareBuffer(launch, document_.stepIndex(), argument); });
}

} // namespace clyde::ui
