#pragma once

#include "ui/launch/launch_document.h"
#include "ui/session_thread.h"

#include <QObject>

class QTimer;

namespace clyde::ui {

class EditorTabs;

/// What the window works on: the launch, the device and the mode, and the runs made of them. It
/// plans the launch again after each change, so that the panels can show guesses and mistakes.
class Workbench : public QObject {
    Q_OBJECT
public:
    explicit Workbench(EditorTabs& tabs);

    LaunchDocument& document() { return document_; }
    bool isRunning() const { return isRunning_; }

    void chooseDevice(const std::string& id);
    void setDebug(bool isDebug);
    void run();
    void stop();
    /// Shows findings that come from no run, such as those of a launch file.
    void showFindings(std::vector<Finding> findings);

signals:
    void devicesListed(const clyde::DeviceList& list);
    void deviceChosen(const std::string& id);
    void runningChanged(bool isRunning);
    void progressed(const QString& activity, double done);
    void finished(const clyde::ui::SharedReport& report);
    /// Something has changed since the last run began.
    void resultsWentStale();

private:
    Launch currentLaunch() const;
    void noteChange(int delayMs);
    void finish(const SharedReport& report);

    EditorTabs& tabs_;
    LaunchDocument document_;
    SessionThread session_;
    QTimer* planTimer_;
    std::string device_;
    bool isDebug_ = true;
    bool isRunning_ = false;
    bool hasChangedSinceRun_ = false;
};

} // namespace clyde::ui
