#include "ui/output/results_panel.h"

#include "model/text.h"
#include "ui/style/theme.h"

#include <QLabel>
#include <QPlainTextEdit>

namespace clyde::ui {
namespace {

/// Laying out megabytes of text would stall the window for seconds.
QString shownPart(const std::string& text)
{
    constexpr std::size_t limit = 512U << 10U;
    if (text.size() <= limit)
        return toQt(text);
    return toQt(text.substr(0, limit) + "\n[" + sizeInWords(text.size() - limit) +
                " more are not shown here; `clyde run` prints them]");
}

} // namespace

ResultsPanel::ResultsPanel(QWidget* findings, QWidget* buffers)
    : findings_(findings), buffers_(buffers),
      printed_(makeTextPage("printed", tr("Output"),
                            tr("What the kernel prints with printf or PRINT appears here."))),
      buildLog_(makeTextPage("buildLog", tr("Build log"), tr("The driver has said nothing."))),
      timings_(makePlainLabel({}))
{
    setObjectName("results");
    setDocumentMode(true);
    addTab(findings_, tr("Findings"));
    addTab(printed_, tr("Output"));
    addTab(buildLog_, tr("Build log"));
    addTab(buffers_, tr("Buffers"));
    timings_->setObjectName("timings");
    timings_->setContentsMargins(0, 0, 8, 2);
    setCornerWidget(timings_);
}

void ResultsPanel::showReport(const SharedReport& report)
{
    hasReport_ = true;
    printed_->setPlainText(shownPart(report->printed));
    buildLog_->setPlainText(shownPart(report->program.buildLog));
    timings_->setToolTip(report->timings ? toQt(timingsText(*report->timings)) : QString());
    if (!report->timings)
        timings_->clear();
    else if (report->timings->areKnown())
        timings_->setText(tr("Kernel %1").arg(toQt(durationText(report->timings->kernelMs))));
    else
        timings_->setText(tr("Kernel time not known"));
    setTone(*timings_, Tone::Dim);
    const std::size_t listed = report->findings.size() + report->checking.unchecked.size();
    setTabText(indexOf(findings_), listed == 0 ? tr("Findings") : tr("Findings (%1)").arg(listed));

    if (report->status() != Status::Ok && !report->answers.tuning)
        setCurrentWidget(findings_);
    else if (currentWidget() == findings_ && listed == 0 && !report->answers.profile &&
             !report->answers.tuning)
        setCurrentWidget(report->printed.empty() ? buffers_ : printed_);
}

void ResultsPanel::markStale()
{
    if (!std::exchange(hasReport_, false))
        return;
    timings_->setText(tr("From before your last change"));
    setTone(*timings_, Tone::Warning);
}

} // namespace clyde::ui
