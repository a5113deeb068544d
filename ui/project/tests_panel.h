#pragma once

#include "ui/jobs/session_thread.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace clyde::ui {

class Project;

/// The project's launch files, each with what came of it as a test.
class TestsPanel : public QWidget {
    Q_OBJECT

public:
    explicit TestsPanel(const Project& project);

    void runAll();
    void showResult(const std::string& file, const SharedReport& report);
    void showEnd();

signals:
    void runRequested(const std::vector<std::string>& files);
    /// The report is null if the test has not run.
    void testChosen(const std::string& file, const clyde::ui::SharedReport& report);

private:
    void listTests();
    void showCount();

    const Project& project_;
    std::map<std::string, SharedReport> results_;
    bool isRunning_ = false;
    QPushButton* run_;
    QLabel* count_;
    QTreeWidget* list_;
};

} // namespace clyde::ui
