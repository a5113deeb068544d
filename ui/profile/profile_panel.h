#pragma once

#include "ui/jobs/session_thread.h"

#include <QWidget>

class QPlainTextEdit;
class QScrollArea;
class QStackedWidget;
class QTabBar;

namespace clyde::ui {

class HistoryView;

/// The last profile, one page for each way to look at it, and the history.
class ProfilePanel : public QWidget {
    Q_OBJECT

public:
    ProfilePanel();

    /// Takes only a report that has a profile.
    void showReport(const SharedReport& report);
    void forgetResults();
    bool hasResults() const { return report_ != nullptr; }
    HistoryView& history() { return *history_; }

signals:
    void profileRequested();

private:
    enum Page { Summary, Histogram, Timeline, Roofline, Code, History };

    /// A chart is made only once it is looked at.
    void showPage();

    SharedReport report_;
    QTabBar* choice_;
    QStackedWidget* pages_;
    QPlainTextEdit* text_;
    QScrollArea* chart_;
    HistoryView* history_;
};

} // namespace clyde::ui
