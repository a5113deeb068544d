#pragma once

#include "tasks/looks.h"
#include "ui/editor/language_service.h"
#include "ui/jobs/session_thread.h"
#include "ui/launch/launch_document.h"

#include <QObject>

class QTimer;

namespace clyde::ui {

class EditorTabs;

/// What the window works on: the launch, the device and the mode, and the runs made of them. It
/// plans the launch again after each change, so that the panels can show guesses and mistakes.
class Workbench : public QObject {
    Q_OBJECT
public:
    /// After the last key, before Clang reads the text.
    static constexpr int pauseInTypingMs = 200;

    explicit Workbench(EditorTabs& tabs);

    LaunchDocument& document() { return document_; }
    LanguageService& language() { return language_; }
    bool isRunning() const { return isRunning_; }

    /// Starts the drivers and Clang, which would slow the window's first paint if they came before
    /// it.
    void begin();
    void chooseDevice(const std::string& id);
    void setDebug(bool isDebug);
    void run();
    void profile();
    void tune(bool startsAfresh);
    /// An extra run, which leaves the last run's results where they are.
    void look(Questions questions);
    void setRunsOnSave(bool isOn) { runsOnSave_ = isOn; }
    void setRunsAsTyped(bool isOn) { runsAsTyped_ = isOn; }
    /// Lists the devices of "ssh://host" too, and chooses its best.
    void addRemote(const std::string& host) { session_.listDevices(host); }
    void listDevicesInFull() { session_.listDevicesInFull(); }
    void stop();
    /// Shows findings that come from no run, such as those of a launch file.
    void showFindings(std::vector<Finding> findings);

signals:
    void devicesListed(const clyde::DeviceList& list);
    void devicesListedInFull(const clyde::DeviceList& list);
    void deviceChosen(const std::string& id);
    void runningChanged(bool isRunning);
    void progressed(const QString& activity, double done);
    void tunedSoFar(const std::shared_ptr<const clyde::Tuning>& tuning);
    void finished(const clyde::ui::SharedReport& report);
    void looked(const clyde::ui::SharedReport& report);
    /// Something has changed since the last run began.
    void resultsWentStale();

private:
    Launch currentLaunch() const;
    void noteChange(int delayMs);
    void finish(const SharedReport& report);
    void takeDevices(const DeviceList& list, const std::string& host);
    void connectEditors();
    void inspect();
    void takeMacros(const Report& report);
    /// Hands the launch, as it is now, to the session's thread.
    void start(const std::function<Report(Session&, const Launch&, const RunOptions&)>& work,
               bool isLook = false);

    EditorTabs& tabs_;
    LaunchDocument document_;
    SessionThread session_;
    LanguageService language_;
    QTimer* planTimer_;
    QTimer* inspectTimer_;
    DeviceMacros macros_;
    /// As the last run found.
    std::optional<unsigned> hangingStep_;
    bool hasBegun_ = false;
    bool isLooking_ = false;
    bool hasNoDevice_ = false;
    bool runsOnSave_ = false;
    bool runsAsTyped_ = false;
    bool wasTypedSinceRun_ = false;
    std::string device_;
    bool isDebug_ = true;
    bool isRunning_ = false;
    bool hasChangedSinceRun_ = false;
};

} // namespace clyde::ui
