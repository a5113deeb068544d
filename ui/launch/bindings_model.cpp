#include "ui/launch/bindings_model.h"

#include "ui/launch/argument_table.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QColor>

namespace clyde::ui {

BindingsModel::BindingsModel(LaunchDocument& document, Bindings Launch::*member, QString title,
                             QObject* parent)
    : QAbstractTableModel(parent), document_(document), member_(member), title_(std::move(title))
{
    connect(&document_, &LaunchDocument::changed, this, &BindingsModel::refresh);
    refresh();
}

void BindingsModel::refresh()
{
    const Bindings& now = document_.launch().*member_;
    // A reset would close the editor in which the user is typing, and lose the current row.
    const int count = static_cast<int>(now.size()) + 1;
    if (count > rowCount_) {
        beginInsertRows({}, rowCount_, count - 1);
        rowCount_ = count;
        endInsertRows();
    } else if (count < rowCount_) {
        beginRemoveRows({}, count, rowCount_ - 1);
        rowCount_ = count;
        endRemoveRows();
    }
    rows_ = now;
    emit dataChanged(index(0, 0), index(count - 1, 1));
}

int BindingsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : rowCount_;
}

int BindingsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 2;
}

QVariant BindingsModel::data(const QModelIndex& index, int role) const
{
    const auto row = static_cast<std::size_t>(index.row());
    if (row >= rows_.size()) {
        if (role == Qt::DisplayRole && index.column() == 0)
            return tr("add…");
        if (role == Qt::EditRole)
            return QString();
        return role == Qt::ForegroundRole ? colorOf(Tone::Dim) : QVariant();
    }
    const QString text = toQt(index.column() == 0 ? rows_[row].name : rows_[row].text);
    if (role == Qt::ToolTipRole)
        return plainToolTip(text);
    return role == Qt::DisplayRole || role == Qt::EditRole ? text : QVariant();
}

QVariant BindingsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == 0 ? title_ : tr("Value");
}

Qt::ItemFlags BindingsModel::flags(const QModelIndex& index) const
{
    const bool isEditable =
        index.isValid() && (index.column() == 0 || index.row() + 1 < rowCount());
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, isEditable);
}

void BindingsModel::rename(Launch& launch, std::size_t row, const std::string& name) const
{
    const std::string old = std::exchange((launch.*member_)[row].name, name);
    if (member_ != &Launch::buffers)
        return;
    for (Step& step : launch.steps)
        for (Binding& argument : step.arguments)
            argument.text = argument.text == old ? name : argument.text;
    for (ExpectedBuffer& expected : launch.expectedBuffers)
        expected.values.name = expected.values.name == old ? name : expected.values.name;
}

bool BindingsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const auto row = static_cast<std::size_t>(index.row());
    const std::string text = value.toString().trimmed().toStdString();
    const bool isName = index.column() == 0;
    if (role != Qt::EditRole || toQt(text) == data(index, role).toString() ||
        (isName && findBinding(rows_, text) != nullptr) || (!isName && row == rows_.size()))
        return false;
    document_.edit([&](Launch& launch) {
        Bindings& bindings = launch.*member_;
        if (row == bindings.size())
            bindings.push_back({text, member_ == &Launch::buffers ? "zeros[gx * gy * gz]" : "1"});
        else if (!isName)
            bindings[row] = {bindings[row].name, document_.withFileFound(text)};
        else if (text.empty())
            bindings.erase(bindings.begin() + index.row());
        else
            rename(launch, row, text);
    });
    return true;
}

namespace {

/// Tab goes from a name to its value, but leaves the table from its last row.
class BindingTable final : public QTableView {
protected:
    bool focusNextPrevChild(bool isNext) override
    {
        const bool isAtEnd = isNext ? currentIndex().row() + 1 == model()->rowCount()
                                    : currentIndex() == model()->index(0, 0);
        // NOLINTNEXTLINE(bugprone-parent-virtual-call)
        return isAtEnd ? QWidget::focusNextPrevChild(isNext)
                       : QTableView::focusNextPrevChild(isNext);
    }
};

} // namespace

QWidget* makeBindingTable(const char* name, LaunchDocument& document, Bindings Launch::*member,
                          const QString& title)
{
    auto* table = new BindingTable;
    table->setObjectName(name);
    table->setAccessibleName(title);
    table->setModel(new BindingsModel(document, member, title, table));
    styleBindingTable(*table, 1);
    return table;
}

} // namespace clyde::ui
