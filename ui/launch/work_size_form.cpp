#include "ui/launch/work_size_form.h"

#include "model/text.h"
#include "ui/launch/launch_document.h"
#include "ui/style/theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace clyde::ui {
namespace {

struct SizeRow {
    const char* key;
    const char* title;
    std::vector<std::string> Step::*sizes;
    /// For an axis that is left empty before one that is not.
    const char* filler;
};

constexpr std::array<SizeRow, 3> sizeRows{{{"global", "Global", &Step::global, "1"},
                                           {"local", "Local", &Step::local, "1"},
                                           {"offset", "Offset", &Step::offset, "0"}}};

QString placeholderFor(std::size_t row, std::size_t axis, const StepReport* planned)
{
    if (planned == nullptr || !planned->range || axis >= planned->range->dimensions)
        return {};
    const NDRange& range = *planned->range;
    if (row == 1)
        return range.local ? QString::number(range.local->at(axis)) : "auto";
    return QString::number((row == 0 ? range.global : range.offset).at(axis));
}

QString summaryOf(const StepReport& step)
{
    const NDRange range = step.range.value_or(NDRange());
    std::string text = counted(range.items(), "work-item");
    if (range.local) {
        const std::uint64_t size = (*range.local)[0] * (*range.local)[1] * (*range.local)[2];
        text += " in " + counted(range.items() / std::max<std::uint64_t>(size, 1), "group") +
                " of " + std::to_string(size);
    }
    return toQt(step.globalIsGuess ? text + " (a guess)" : text);
}

} // namespace

WorkSizeForm::WorkSizeForm(LaunchDocument& document)
    : document_(document), repeat_(new QLineEdit), message_(makePlainLabel({})),
      fixes_(new QHBoxLayout)
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(3);
    for (std::size_t row = 0; row < 3; ++row) {
        grid->addWidget(new QLabel(tr(sizeRows.at(row).title)), static_cast<int>(row), 0);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            auto* field = fields_.at(row).at(axis) = new QLineEdit;
            field->setObjectName(QString(sizeRows.at(row).key) + "XYZ"[axis]);
            field->setAccessibleName(tr(sizeRows.at(row).title) + " " + "xyz"[axis]);
            field->setToolTip(tr("%1: a number or an expression, such as round_up(n, 64)")
                                  .arg(field->accessibleName()));
            grid->addWidget(field, static_cast<int>(row), static_cast<int>(axis) + 1);
            connect(field, &QLineEdit::textEdited, this, [this, row] { commit(row); });
        }
    }
    repeat_->setObjectName("repeat");
    repeat_->setAccessibleName(tr("Repeat"));
    repeat_->setPlaceholderText("1");
    repeat_->setToolTip(tr("How many times this step runs in a row"));
    grid->addWidget(new QLabel(tr("Repeat")), 3, 0);
    grid->addWidget(repeat_, 3, 1);
    message_->setObjectName("workSizeMessage");
    message_->setWordWrap(true);
    grid->addWidget(message_, 4, 0, 1, 4);
    grid->addLayout(fixes_, 5, 0, 1, 4);

    connect(repeat_, &QLineEdit::textEdited, this, [this](const QString& text) {
        document_.editStep([&](Step& step) { step.repeat = text.toStdString(); });
    });
    connect(&document_, &LaunchDocument::changed, this, &WorkSizeForm::refresh);
}

void WorkSizeForm::commit(std::size_t row)
{
    std::vector<std::string> sizes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const QString text = fields_.at(row).at(axis)->text().trimmed();
        if (text.isEmpty() || text == "auto")
            continue;
        sizes.resize(axis, sizeRows.at(row).filler);
        sizes.push_back(text.toStdString());
    }
    document_.editStep([&](Step& step) {
        step.*sizeRows.at(row).sizes = sizes;
        step.keyPlaces.erase(sizeRows.at(row).key);
    });
}

void WorkSizeForm::showFields()
{
    // What is being typed stays as it is, as long as it means what the launch says.
    const auto show = [](QLineEdit& field, const std::string& text, const char* filler) {
        const QString typed = field.text().trimmed();
        const bool isBlank = typed.isEmpty() || typed == "auto";
        if (typed != toQt(text).trimmed() &&
            !(field.hasFocus() && isBlank && (text.empty() || text == filler))) {
            field.setText(toQt(text));
            field.setCursorPosition(0);
        }
    };
    for (std::size_t row = 0; row < 3; ++row) {
        const std::vector<std::string>& sizes = document_.step().*sizeRows.at(row).sizes;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            QLineEdit& field = *fields_.at(row).at(axis);
            show(field, axis < sizes.size() ? sizes[axis] : "", sizeRows.at(row).filler);
            field.setPlaceholderText(placeholderFor(row, axis, document_.plannedStep()));
        }
    }
    show(*repeat_, document_.step().repeat, "");
}

void WorkSizeForm::refresh()
{
    showFields();
    // An argument's own problem is shown in its row.
    const std::vector<Finding>& findings = document_.plan().findings;
    const auto problem = std::ranges::find_if(findings, [this](const Finding& finding) {
        return finding.step == document_.stepIndex() && finding.buffer.empty() &&
               (finding.kind == FindingKind::Launch || finding.kind == FindingKind::Input);
    });
    showProblem(problem != findings.end() ? &*problem : nullptr);
}

void WorkSizeForm::showProblem(const Finding* problem)
{
    while (const std::unique_ptr<QLayoutItem> item{fixes_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    const StepReport* planned = document_.plannedStep();
    setTone(*message_, problem != nullptr ? Tone::Error : Tone::Dim);
    if (problem == nullptr)
        return message_->setText(planned != nullptr && planned->range ? summaryOf(*planned)
                                                                      : QString());
    message_->setText(toQt(problem->message));
    if (planned == nullptr || !planned->range)
        return;

    for (const NDRange& fix : problem->fixes) {
        auto* button = new QPushButton(toQt(fixText(*planned->range, fix)));
        fixes_->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, fix, was = *planned->range] {
            document_.editStep([&](Step& step) {
                if (fix.global != was.global || fix.dimensions != was.dimensions)
                    step.global = splitSizes(sizeText(fix.global, fix.dimensions));
                if (fix.local != was.local)
                    step.local = splitSizes(fix.local ? sizeText(*fix.local, fix.dimensions) : "");
            });
        });
    }
}

} // namespace clyde::ui
