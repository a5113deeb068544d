#include "ui/launch/work_size_form.h"

#include "model/text.h"
#include "plan/launch_edits.h"
#include "ui/launch/argument_model.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/launch_field.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace clyde::ui {
namespace {

/// A comma with nothing after it yet is no mistake.
std::vector<std::string> typedSizes(const std::string& text)
{
    std::vector<std::string> sizes = splitSizes(text);
    while (!sizes.empty() && (sizes.back().empty() || sizes.back() == "auto"))
        sizes.pop_back();
    return sizes;
}

QString listed(const Size3& size, unsigned dimensions)
{
    return toQt(sizeText(size, dimensions)).replace(",", ", ");
}

QString rangeInWords(const StepReport& step, const NDRange& range)
{
    std::string text =
        groupedDigits(range.items()) + (range.items() == 1 ? " work-item" : " work-items");
    if (range.local) {
        const std::uint64_t size = (*range.local)[0] * (*range.local)[1] * (*range.local)[2];
        text += " in " + counted(range.items() / std::max<std::uint64_t>(size, 1), "group") +
                " of " + std::to_string(size);
    }
    if (range.offset != Size3{})
        text += ", from " + sizeText(range.offset, range.dimensions);
    if (step.repeat > 1)
        text += ", " + counted(step.repeat, "time");
    return toQt(step.globalIsGuess ? text + " (a guess)" : text);
}

} // namespace

WorkSizeForm::WorkSizeForm(LaunchDocument& document)
    : document_(document), global_(makeField("global", tr("Global size"))),
      local_(makeField("local", tr("Local size")))
{
    QBoxLayout* row = makeRow({new QLabel(tr("Global")), global_, new QLabel(tr("Local")), local_});
    row->setStretch(1, 5);
    row->setStretch(3, 2);
    setLayout(row);
    global_->setToolTip(
        tr("How many work-items, in up to three dimensions: 1024, or round_up(w, 16), h"));
    local_->setToolTip(
        tr("The size of a work-group, such as 64 or TILE, TILE. Empty leaves it to the driver"));
    bindField(
        *global_, document, [this](const Launch&) { return join(document_.step().global, ", "); },
        [this](Launch& launch, const std::string& text) {
            setGlobalSize(launch, document_.stepIndex(), typedSizes(text), document_.plan());
            launch.steps.at(document_.stepIndex()).keyPlaces.erase("global");
        });
    bindField(
        *local_, document, [this](const Launch&) { return join(document_.step().local, ", "); },
        [this](Launch& launch, const std::string& text) {
            Step& step = launch.steps.at(document_.stepIndex());
            step.local = typedSizes(text);
            step.keyPlaces.erase("local");
        });
    connect(&document_, &LaunchDocument::changed, this, &WorkSizeForm::refresh);
}

void WorkSizeForm::refresh()
{
    const StepReport* planned = document_.plannedStep();
    const std::optional<NDRange> range = planned != nullptr ? planned->range : std::nullopt;
    global_->setPlaceholderText(range ? listed(range->global, range->dimensions) : "");
    local_->setPlaceholderText(range && range->local ? listed(*range->local, range->dimensions)
                                                     : "auto");
}

StepMessage::StepMessage(LaunchDocument& document, const ArgumentModel& arguments)
    : document_(document), arguments_(arguments), message_(makeParagraph("stepMessage", Tone::Dim)),
      fixes_(makeRow({}))
{
    QBoxLayout* column = makeColumn(*this, 0);
    column->addWidget(message_);
    column->addLayout(fixes_);
    connect(&document_, &LaunchDocument::changed, this, &StepMessage::refresh);
}

void StepMessage::refresh()
{
    const std::vector<Finding>& findings = document_.plan().findings;
    const auto found = std::ranges::find_if(findings, [this](const Finding& finding) {
        return finding.step.value_or(document_.stepIndex()) == document_.stepIndex() &&
               finding.severity == Severity::Error &&
               (finding.kind == FindingKind::Launch || finding.kind == FindingKind::Input);
    });
    const bool hasKernel = !document_.plan().program.kernels.empty();
    const Finding* problem = found != findings.end() && hasKernel ? &*found : nullptr;
    const StepReport* planned = document_.plannedStep();
    QString text = problem != nullptr && problem->buffer.empty() ? toQt(problem->message)
                                                                 : arguments_.firstProblem();
    if (text.isEmpty() && problem != nullptr)
        text = toQt(problem->message);
    setTone(*message_, text.isEmpty() ? Tone::Dim : Tone::Error);
    if (text.isEmpty() && planned != nullptr && planned->range)
        text = rangeInWords(*planned, *planned->range);
    if (!hasKernel)
        text = tr("Once the file has a kernel that builds, its arguments appear here.");
    message_->setText(text.left(400));
    offerFixes(planned != nullptr && planned->range ? problem : nullptr);
}

void StepMessage::offerFixes(const Finding* problem)
{
    while (const std::unique_ptr<QLayoutItem> item{fixes_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    if (problem == nullptr)
        return;
    const NDRange was = document_.plannedStep()->range.value();
    // Another local size would not fit the kernel's tiles.
    const bool keepsLocal = document_.kernel() != nullptr &&
                            !document_.kernel()->localArrayShape.empty() &&
                            std::ranges::count(problem->fixes, was.local, &NDRange::local) > 0;
    for (const NDRange& fix : problem->fixes)
        if (!keepsLocal || fix.local == was.local)
            fixes_->addWidget(makeButton("fix", toQt(fixText(was, fix)), [this, fix, was] {
                document_.editStep([&](Step& step) { applyFix(step, was, fix); });
            }));
}

} // namespace clyde::ui
