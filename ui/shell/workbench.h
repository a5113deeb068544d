#pragma once

#include "tasks/looks.h"
#include "ui/editor/language_service.h"
#include "ui/jobs/session_thread.h"
#include "ui/launch/launch_book.h"
#include "ui/live/player.h"
#include "ui/shell/recent_reports.h"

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
    LaunchBook& book() { return book_; }
    LanguageService& language() { return language_; }
    Player& player() { return player_; }
    /// About the file in front, as the current launch builds it.
    Inspector::Question question() const;
    bool isRunning() const { return hasBegun() && activity_ != Activity::Idle; }

    /// Starts the drivers and Clang, which would slow the window's first paint if they came before
    /// it.
    void begin();
    void chooseDevice(const std::string& id);
    void setDebug(bool isDebug);
    void run();
    /// One of `file`, or of a header that the current source includes.
    void runKernel(const std::string& file, const std::string& kernel);
    /// Each launch file as `clyde test` would, but with the editors' text.
    void runTests(const std::vector<std::string>& files);
    void profile();
    void tune(bool startsAfresh);
    /// Runs the launch for several values of the control, and keeps `buffer` of each.
    void sweep(const Control& control, const std::string& buffer);
    /// An extra run, which leaves the last run's results where they are.
    void look(Questions questions);
    void setRunsOnSave(bool isOn) { autoRun_.onSave = isOn; }
    void setRunsAsTyped(bool isOn) { autoRun_.asTyped = isOn; }
    /// Lists the devices of "ssh://host" too, and chooses its best.
    void addRemote(const std::string& host) { session_.listDevices(host); }
    void diagnoseDrivers() { session_.diagnoseDrivers(); }
    void listDevicesInFull() { session_.listDevicesInFull(); }
    void stop();
    /// Shows findings that come from no run of the current launch.
    void showReport(const SharedReport& report);
    void showFindings(std::vector<Finding> findings);

signals:
    void devicesListed(const clyde::DeviceList& list);
    void devicesListedInFull(const clyde::DeviceList& list);
    void driversDiagnosed(const QString& text);
    void deviceChosen(const std::string& id);
    void runningChanged(bool isRunning);
    void progressed(const QString& activity, double done);
    void tunedSoFar(const std::shared_ptr<const clyde::Tuning>& tuning);
    void finished(const clyde::ui::SharedReport& report);
    void looked(const clyde::ui::SharedReport& report);
    /// Comes from the session's thread.
    void tested(const std::string& file, const clyde::ui::SharedReport& report);
    /// So does this.
    void swept(const std::string& control, const std::vector<std::string>& values,
               const std::shared_ptr<const std::vector<clyde::Report>>& reports);
    /// To another launch. If that has run before, `finished` follows with its report.
    void launchSwitched();
    /// Something has changed since the last run began.
    void resultsWentStale();

private:
    /// A batch is of tests or of a sweep, and gives its results by signals of its own.
    enum class Activity { NotBegun, Idle, Running, Looking, Batch };
    /// `Text` stands also for both.
    enum class Change { None, Launch, Text };
    struct AutoRun {
        bool onSave = false;
        bool asTyped = false;
    };

    bool hasBegun() const { return activity_ != Activity::NotBegun; }
    bool isStale() const { return changeSinceRun_ != Change::None; }
    Launch currentLaunch() const;
    void noteChange(int delayMs);
    void finish(const SharedReport& report);
    void takeDevices(const DeviceList& list, const std::string& host);
    void connectEditors();
    void connectPlayer();
    void takePlan(const SharedReport& plan);
    /// Takes in what is still being typed. False if the launch cannot run as it is.
    bool catchUp();
    void noteEnd(const Report& report);
    std::string launchKey() const;
    void leaveLaunch();
    void enterLaunch();
    void inspect();
    void takeMacros(const Report& report);
    /// Hands the launch, as it is now, to the session's thread.
    void start(const std::function<Report(Session&, const Launch&, const RunOptions&)>& work,
               Activity activity = Activity::Running);

    EditorTabs& tabs_;
    LaunchDocument document_;
    LaunchBook book_;
    SessionThread session_;
    Player player_;
    LanguageService language_;
    QTimer* planTimer_;
    QTimer* inspectTimer_;
    DeviceMacros macros_;
    RecentReports recent_;
    SharedReport shown_;
    /// Of what all launches share: the sources, the device and the mode.
    unsigned edits_ = 0;
    /// The launch that is running, if the user has turned away from it.
    std::optional<RecentReports::Entry> away_;
    /// As the last run found.
    std::optional<unsigned> hangingStep_;
    /// The frame in which the last run has ended.
    std::optional<std::uint64_t> endFrame_;
    Activity activity_ = Activity::NotBegun;
    Change changeSinceRun_ = Change::None;
    /// The player has yet to be given the last change.
    bool isPlayerBehind_ = false;
    AutoRun autoRun_;
    /// Nothing until the devices are listed; empty if there is none to choose.
    std::optional<std::string> device_;
    bool isDebug_ = true;
};

} // namespace clyde::ui
