#pragma once

#include "ui/jobs/session_thread.h"
#include "ui/style/panel.h"

class QLabel;
class QPlainTextEdit;

namespace clyde::ui {

class FindingsView;

/// What a run has to say: its findings, its printed output and the build log.
class ReportPanel : public Panel {
    Q_OBJECT
public:
    ReportPanel();

    FindingsView* const findings;
    QPlainTextEdit* const printed;
    QPlainTextEdit* const buildLog;

    /// Also turns to the page that has the news. Null empties them all.
    void showReport(const SharedReport& report);
    void markStale();

private:
    QLabel* staleness_;
    /// One that has not been marked as stale.
    bool hasReport_ = false;
};

} // namespace clyde::ui
