#include "ui/explorer/range_explorer.h"

#include "model/text.h"
#include "ui/explorer/range_canvas.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

std::string layoutText(const StepReport& step)
{
    const NDRange& range = *step.range;
    const std::optional<Size3> local = range.local ? range.local : step.chosenLocal;
    std::string text = groupedDigits(range.items()) + " work-items";
    if (local)
        text += fmt::format(" in {} of {}{}.", counted(range.items() / volume(*local), "group"),
                            replaceAll(sizeText(*local, range.dimensions), ",", " x "),
                            range.local ? "" : ", as the driver chose");
    else
        text += ". A debug run shows the groups that the driver chooses.";
    if (step.dataSize)
        text += fmt::format(" {} (hatched) lie beyond the data.",
                            groupedDigits(range.items() - volume(*step.dataSize)));
    return text;
}

} // namespace

RangeExplorer::RangeExplorer(LaunchDocument& document)
    : document_(document), canvas_(new RangeCanvas),
      summary_(makeParagraph("rangeSummary", Tone::Plain)),
      item_(makeParagraph("itemIds", Tone::Plain)), sliceTitle_(new QLabel(tr("Slice"))),
      slice_(new QSpinBox), localSizes_(new QComboBox)
{
    item_->setFont(codeFont());
    slice_->setObjectName("slice");
    sliceTitle_->setBuddy(slice_);
    localSizes_->setObjectName("validLocalSizes");
    auto* localTitle = new QLabel(tr("Valid local sizes"));
    localTitle->setBuddy(localSizes_);
    localSizes_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    localSizes_->setMinimumContentsLength(8);

    QBoxLayout* bar = makeRow({localTitle, localSizes_, sliceTitle_, slice_});
    bar->addStretch();
    auto* page = new QWidget;
    QBoxLayout* layout = makeColumn(*page);
    layout->addLayout(bar);
    layout->addWidget(summary_);
    layout->addWidget(canvas_, 1);
    layout->addWidget(item_);
    addWidget(makeHint(tr("The work-items appear here once the step has a valid work size.")));
    addWidget(page);

    connect(&document, &LaunchDocument::changed, this, &RangeExplorer::refresh);
    connect(&document, &LaunchDocument::edited, this, [this] { canvas_->markAll(nullptr); });
    connect(canvas_, &RangeCanvas::pointedAt, this, &RangeExplorer::describeItem);
    connect(canvas_, &RangeCanvas::activated, this, [this](const Size3& item) {
        const Size3& offset = range_.offset;
        emit itemActivated(static_cast<unsigned>(document_.stepIndex()),
                           {item[0] + offset[0], item[1] + offset[1], item[2] + offset[2]});
    });
    connect(slice_, &QSpinBox::valueChanged, canvas_, &RangeCanvas::showSlice);
    connect(localSizes_, &QComboBox::activated, this, [this] {
        document_.editStep([&](Step& step) {
            step.local = splitSizes(localSizes_->currentData().toString().toStdString());
        });
    });
}

void RangeExplorer::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void RangeExplorer::markFailingItems(const SharedReport& report)
{
    if (report->answers.failingItems && !report->answers.failingItems->empty())
        canvas_->markAll(report->answers.failingItems->front());
}

void RangeExplorer::markFinding(const Finding* finding)
{
    canvas_->markAll(nullptr);
    finding_ = finding != nullptr ? std::optional(*finding) : std::nullopt;
    if (finding != nullptr && finding->step && *finding->step != document_.stepIndex())
        document_.selectStep(*finding->step);
    refresh();
}

void RangeExplorer::refresh()
{
    if (!isVisible())
        return;
    const StepReport* step = document_.plannedStep();
    const bool hasRange = step != nullptr && step->range && volume(step->range->global) > 0 &&
                          volume(step->range->global) < UINT64_MAX &&
                          volume(step->range->local.value_or(Size3{1, 1, 1})) > 0;
    setCurrentIndex(hasRange ? 1 : 0);
    if (!hasRange)
        return;
    range_ = *step->range;
    listLocalSizes();
    range_.local = range_.local ? range_.local : step->chosenLocal;
    summary_->setText(toQt(layoutText(*step)));
    summary_->setToolTip(summary_->text());
    slice_->setMaximum(static_cast<int>(std::min<std::uint64_t>(range_.global[2] - 1, INT_MAX)));
    slice_->setVisible(range_.dimensions == 3);
    sliceTitle_->setVisible(range_.dimensions == 3);
    canvas_->showRange(range_, step->dataSize);
    item_->setText(
        tr("Point at a work-item to see its ids. The wheel zooms, and a double click traces.") +
        QString(range_.dimensions - 1, '\n'));

    std::vector<Size3> marks;
    for (const Sample& sample : finding_ && finding_->step == document_.stepIndex()
                                    ? finding_->samples
                                    : std::vector<Sample>()) {
        Size3 item = sample.globalId;
        std::ranges::transform(item, range_.offset, item.begin(), std::minus());
        if (sample.hasIds && std::ranges::equal(item, range_.global, std::less()))
            marks.push_back(item);
    }
    if (!marks.empty())
        canvas_->choose(marks[0]);
    canvas_->mark(std::move(marks));
}

void RangeExplorer::listLocalSizes()
{
    localSizes_->clear();
    const std::optional<Device>& device = document_.plan().device;
    if (!device || document_.kernel() == nullptr)
        return;
    KernelLimits limits = device->limits();
    limits.requiredLocal = document_.kernel()->requiredLocal;
    localSizes_->addItem(tr("automatic"), "");
    for (const Size3& size : validLocalSizes(range_, limits)) {
        const QString text = toQt(sizeText(size, range_.dimensions));
        localSizes_->addItem(QString(text).replace(",", " x "), text);
    }
    localSizes_->setCurrentIndex(
        range_.local ? localSizes_->findData(toQt(sizeText(*range_.local, range_.dimensions))) : 0);
}

void RangeExplorer::describeItem(const Size3& item)
{
    slice_->setValue(static_cast<int>(item[2]));
    std::vector<std::string> lines;
    for (std::size_t axis = 0; axis < range_.dimensions; ++axis) {
        const std::uint64_t offset = range_.offset.at(axis);
        const std::uint64_t size = range_.local ? range_.local->at(axis) : 0;
        lines.push_back(fmt::format("{}: global {}", "xyz"[axis], item.at(axis) + offset));
        if (size > 0)
            lines.back() += fmt::format(" = group {} * local size {} + local {} + offset {}",
                                        item.at(axis) / size, size, item.at(axis) % size, offset);
    }
    item_->setText(toQt(join(lines, "\n")));
}

} // namespace clyde::ui
