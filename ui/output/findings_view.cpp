#include "ui/output/findings_view.h"

#include "ui/style/theme.h"

#include <QEvent>
#include <QFileInfo>
#include <QHeaderView>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

/// A finding names a parameter, and the viewer shows buffers.
std::string bufferOf(const Report& report, const Finding& finding)
{
    if (finding.step && *finding.step < report.steps.size())
        for (const ArgumentReport& argument : report.steps[*finding.step].arguments)
            if (argument.name == finding.buffer)
                return argument.buffer;
    return finding.buffer;
}

} // namespace

FindingsView::FindingsView()
{
    setObjectName("findings");
    setAccessibleName(tr("Findings"));
    setColumnCount(2);
    setHeaderHidden(true);
    setFrameShape(QFrame::NoFrame);
    wrapRows(*this);
    setExpandsOnDoubleClick(false);
    header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    connect(this, &QTreeWidget::itemClicked, this, &FindingsView::follow);
    connect(this, &QTreeWidget::itemActivated, this, &FindingsView::follow);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (const auto finding = findings_.find(
                item != nullptr && item->parent() != nullptr ? item->parent() : item);
            finding != findings_.end())
            emit findingSelected(finding->second);
    });
    addRow(invisibleRootItem(), "Press Run (Ctrl+R), and whatever goes wrong is listed here.", {},
           false)
        ->setIcon(0, iconFor(Symbol::Run));
}

QTreeWidgetItem* FindingsView::addRow(QTreeWidgetItem* parent, const std::string& text,
                                      const Location& where, bool showsPlace)
{
    auto* item = new QTreeWidgetItem(parent, {"", toQt(text)});
    item->setToolTip(1, plainToolTip(toQt(text)));
    if (where.line == 0)
        return item;
    if (showsPlace)
        item->setText(0, QFileInfo(toQt(where.file)).fileName() + ":" +
                             QString::number(where.line) + "  ");
    actions_[item] = [this, where] { emit placeChosen(where); };
    return item;
}

void FindingsView::addLink(QTreeWidgetItem* parent, const std::string& text,
                           std::function<void()> action)
{
    QTreeWidgetItem* link = addRow(parent, text, {}, false);
    link->setForeground(1, palette().link());
    actions_[link] = std::move(action);
}

void FindingsView::addFinding(const Report& report, const Finding& finding)
{
    std::string text = headline(finding);
    if (finding.step && report.steps.size() > 1)
        text += fmt::format(" [{}]", stepTitle(report, *finding.step));
    QTreeWidgetItem* top = addRow(invisibleRootItem(), text, finding.where, true);
    top->setIcon(0, iconFor(finding.severity == Severity::Error ? Symbol::Error : Symbol::Warning));

    findings_[top] = &finding;
    if (!finding.advice.empty())
        addRow(top, finding.advice, finding.where, false);
    const std::string buffer = bufferOf(report, finding);
    if (finding.element && report.buffer(buffer) != nullptr)
        addLink(
            top, fmt::format("Show {}[{}] in the buffer viewer", buffer, *finding.element),
            [this, buffer, element = *finding.element] { emit elementChosen(buffer, element); });
    if (!finding.samples.empty() && finding.samples[0].hasIds) {
        addLink(top, "Debug this",
                [this, finding] { emit debugRequested(finding, finding.samples[0]); });
        if (canListItems(finding) && (finding.count > 1 || !finding.countIsExact))
            addLink(top, "Show every work-item that failed",
                    [this, finding] { emit failingItemsRequested(finding); });
    }
    for (const Note& note : finding.related)
        addRow(top, note.message, note.where, true);
    for (const Sample& sample : finding.samples)
        addRow(top, sampleText(sample, finding.dimensions), finding.where, false)
            ->setFont(1, codeFont());
}

void FindingsView::showReport(const SharedReport& report)
{
    findings_.clear();
    clear();
    actions_.clear();
    report_ = report;
    if (report->status() == Status::Ok || report->wasStopped)
        addRow(invisibleRootItem(), outcomeText(*report), {}, false)
            ->setIcon(0, iconFor(report->wasStopped ? Symbol::Note : Symbol::Passed));
    for (const Finding& finding : report->findings)
        addFinding(*report, finding);
    for (const Note& note : report->checking.unchecked)
        addRow(invisibleRootItem(), "Not checked: " + note.message, note.where, true)
            ->setIcon(0, iconFor(Symbol::Note));
    for (const Finding& finding : report->excused.silenced)
        addRow(invisibleRootItem(), "Silenced: " + headline(finding), finding.where, true)
            ->setForeground(1, colorOf(Tone::Dim));
    // With several, the samples of the first would push the others out of sight.
    if (report->findings.size() == 1)
        expandAll();
    const auto withItems = std::ranges::find_if(report->findings, [](const Finding& finding) {
        return !finding.samples.empty() && finding.step.value_or(0) == 0;
    });
    emit findingSelected(
        withItems != report->findings.end() && report->steps.size() == 1 ? &*withItems : nullptr);
}

void FindingsView::changeEvent(QEvent* event)
{
    QTreeWidget::changeEvent(event);
    if (event->type() != QEvent::PaletteChange || !report_)
        return;
    // Only the colours change: what other panels show of the chosen finding stays.
    const QSignalBlocker quiet(this);
    showReport(SharedReport(report_));
}

void FindingsView::follow(const QTreeWidgetItem* item)
{
    if (const auto action = actions_.find(item); action != actions_.end())
        std::function(action->second)();
}

void FindingsView::goToNext(int direction)
{
    QTreeWidgetItem* current = currentItem();
    if (current != nullptr && current->parent() != nullptr)
        current = current->parent();
    const int count = topLevelItemCount();
    int row = current != nullptr && current->isSelected() ? indexOfTopLevelItem(current)
                                                          : (direction > 0 ? -1 : 0);
    for (int tried = 0; tried < count; ++tried) {
        row = (row + direction + count) % count;
        if (actions_.contains(topLevelItem(row))) {
            setCurrentItem(topLevelItem(row));
            return follow(topLevelItem(row));
        }
    }
}

} // namespace clyde::ui
