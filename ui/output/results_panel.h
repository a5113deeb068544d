#pragma once

#include "ui/jobs/session_thread.h"

#include <QTabWidget>

class QLabel;
class QPlainTextEdit;

namespace clyde::ui {

/// The tabs that show a run: findings, printed output, the build log and the buffers.
class ResultsPanel : public QTabWidget {
    Q_OBJECT
public:
    ResultsPanel(QWidget* findings, QWidget* buffers);

    /// Also turns to the tab that has the news.
    void showReport(const SharedReport& report);
    void markStale();

private:
    QWidget* findings_;
    QWidget* buffers_;
    QPlainTextEdit* printed_;
    QPlainTextEdit* buildLog_;
    QLabel* timings_;
    /// One that has not been marked as stale.
    bool hasReport_ = false;
};

} // namespace clyde::ui
