#include "ui/output/report_panel.h"

#include "model/text.h"
#include "ui/output/findings_view.h"
#include "ui/style/widgets.h"

#include <QPlainTextEdit>

namespace clyde::ui {
namespace {

/// Laying out megabytes of text would stall the window for seconds.
void showText(QPlainTextEdit& page, const std::string& text)
{
    constexpr std::size_t limit = 512U << 10U;
    if (text.size() > limit)
        page.setPlainText(toQt(text.substr(0, limit) + "\n[" + sizeInWords(text.size() - limit) +
                               " more are not shown here; `clyde run` prints them]"));
    else if (!text.empty() || !page.document()->isEmpty())
        page.setPlainText(toQt(text));
}

} // namespace

ReportPanel::ReportPanel()
    : Panel("ResultsDock", tr("Findings and output")), findings(new FindingsView),
      printed(makeTextPage("printed", tr("Output"),
                           tr("What the kernel prints with printf or PRINT appears here."))),
      buildLog(makeTextPage("buildLog", tr("Build log"),
                            tr("What the driver says of the source appears here."))),
      staleness_(new ElidedLabel("staleness"))
{
    addPage(findings, tr("Findings"));
    addPage(printed, tr("Output"));
    addPage(buildLog, tr("Build log"));
    staleness_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setCornerWidget(staleness_);
}

void ReportPanel::showReport(const SharedReport& report)
{
    hasReport_ = report != nullptr;
    const Report none;
    const Report& shown = report ? *report : none;
    findings->showReport(report);
    showText(*printed, shown.printed);
    showText(*buildLog, shown.program.buildLog);
    staleness_->clear();
    const std::size_t listed = shown.findings.size() + shown.checking.unchecked.size();
    setPageTitle(findings, listed == 0 ? tr("Findings") : tr("Findings (%1)").arg(listed));

    if (shown.status() != Status::Ok && !shown.answers.tuning)
        bringIntoView(findings);
    else if (currentPage() != buildLog || shown.program.buildLog.empty())
        turnTo(listed == 0 && !shown.printed.empty() ? static_cast<QWidget*>(printed) : findings);
}

void ReportPanel::markStale()
{
    if (!std::exchange(hasReport_, false))
        return;
    staleness_->setText(tr("Out of date"));
    staleness_->setToolTip(tr("These results are from before your last change"));
    setTone(*staleness_, Tone::Warning);
}

} // namespace clyde::ui
