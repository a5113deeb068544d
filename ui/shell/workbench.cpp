#include "ui/shell/workbench.h"

#include "data/launches/launch_file.h"
#include "plan/controls.h"
#include "plan/launch_edits.h"
#include "tasks/expectations.h"
#include "tasks/profiler.h"
#include "tasks/tuner.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QLineEdit>
#include <QPointer>
#include <QTimer>

namespace clyde::ui {
namespace {

constexpr int pauseInSourceMs = 400;
constexpr int pauseInFieldMs = 40;

} // namespace

Workbench::Workbench(EditorTabs& tabs)
    : tabs_(tabs), book_(tabs, document_),
      player_(session_,
              [this] { return catchUp() ? std::optional(currentLaunch()) : std::nullopt; }),
      planTimer_(new QTimer(this)), inspectTimer_(new QTimer(this))
{
    planTimer_->setSingleShot(true);
    connect(planTimer_, &QTimer::timeout, this, [this] {
        if (hasBegun() && !document_.launch().source.empty())
            session_.plan(currentLaunch());
    });
    connectEditors();
    connect(&document_, &LaunchDocument::edited, this, [this] { noteChange(pauseInFieldMs); });
    connectPlayer();
    connect(&session_, &SessionThread::planned, this, &Workbench::takePlan);
    connect(&session_, &SessionThread::finished, this, &Workbench::finish);
    connect(&session_, &SessionThread::progressed, this, &Workbench::progressed);
    connect(&session_, &SessionThread::tunedSoFar, this,
            [this](const std::shared_ptr<const Tuning>& tuning) {
                if (!away_)
                    emit tunedSoFar(tuning);
            });
    connect(&book_, &LaunchBook::aboutToTurn, this, &Workbench::leaveLaunch);
    connect(&book_, &LaunchBook::turned, this, &Workbench::enterLaunch);
    connect(&session_, &SessionThread::devicesListed, this, &Workbench::takeDevices);
    connect(&session_, &SessionThread::devicesListedInFull, this, &Workbench::devicesListedInFull);
    connect(&session_, &SessionThread::driversDiagnosed, this, &Workbench::driversDiagnosed);
}

void Workbench::takePlan(const SharedReport& plan)
{
    takeMacros(*plan);
    if (planTimer_->isActive())
        return;
    document_.setPlan(plan);
    if (!player_.hasBegun() || !isPlayerBehind_)
        return;
    if (plan->status() != Status::Ok)
        return emit player_.editRefused(plan);
    isPlayerBehind_ = false;
    player_.takeEdit();
}

void Workbench::connectPlayer()
{
    connect(&document_, &LaunchDocument::controlMoved, &player_, &Player::move);
    connect(&player_, &Player::stateChanged, this, [this] {
        isPlayerBehind_ = isPlayerBehind_ && player_.hasBegun();
        if (activity_ == Activity::Running && player_.hasBegun())
            session_.stopWork();
    });
    connect(&player_, &Player::settled, this, [this](const SharedReport& report) {
        changeSinceRun_ = isPlayerBehind_ ? changeSinceRun_ : Change::None;
        noteEnd(*report);
        showReport(report);
        if (isStale())
            emit resultsWentStale();
    });
}

void Workbench::takeDevices(const DeviceList& list, const std::string& host)
{
    emit devicesListed(list);
    const bool hasChoice = std::ranges::any_of(list.devices, [&](const Device& device) {
        return device.host == host && !device.driver.isSimulator;
    });
    device_ = hasChoice ? clyde::chooseDevice(list, host).id() : device_.value_or("");
    if (device_->empty())
        return inspect();
    emit deviceChosen(*device_);
    if (hasChoice && !host.empty())
        noteChange(0);
}

void Workbench::begin()
{
    if (hasBegun())
        return;
    activity_ = Activity::Idle;
    session_.listDevices();
    planTimer_->start(0);
    language_.readBuiltins();
}

void Workbench::connectEditors()
{
    inspectTimer_->setSingleShot(true);
    inspectTimer_->setTimerType(Qt::PreciseTimer);
    connect(inspectTimer_, &QTimer::timeout, this, &Workbench::inspect);
    connect(&tabs_, &EditorTabs::textEdited, this, [this] {
        document_.noteSourceEdited();
        language_.noteEdit();
        ++edits_;
        changeSinceRun_ = Change::Text;
        noteChange(pauseInSourceMs);
    });
    connect(&tabs_, &QTabWidget::currentChanged, this, [this] { inspectTimer_->start(0); });
    connect(
        &tabs_, &EditorTabs::saved, this,
        [this] {
            ++edits_;
            if (autoRun_.onSave && !player_.hasBegun())
                run();
        },
        Qt::QueuedConnection);
    connect(&language_, &LanguageService::diagnosed, this, [this] {
        const std::vector<Finding>& findings = language_.diagnosis().findings;
        if (autoRun_.asTyped && !player_.hasBegun() && changeSinceRun_ == Change::Text &&
            std::ranges::find(findings, Severity::Error, &Finding::severity) == findings.end())
            run();
    });
}

std::string Workbench::launchKey() const
{
    const LaunchName name = book_.current();
    return name.file.empty() ? document_.launch().source + '\n' + name.kernel : name.file;
}

void Workbench::leaveLaunch()
{
    player_.end();
    RecentReports::Entry entry{launchKey(), std::exchange(shown_, nullptr),
                               isStale() ? std::nullopt : std::optional(edits_)};
    if (isRunning() && !away_)
        away_ = entry;
    if (entry.report)
        recent_.keep(std::move(entry));
}

void Workbench::enterLaunch()
{
    emit launchSwitched();
    hangingStep_.reset();
    endFrame_.reset();
    changeSinceRun_ = Change::Launch;
    if (away_ && away_->launch == launchKey() &&
        std::exchange(away_, std::nullopt)->edits == edits_)
        changeSinceRun_ = Change::None;
    if (const auto last = recent_.take(launchKey())) {
        if (!isRunning() || away_)
            changeSinceRun_ = last->edits == edits_ ? Change::None : Change::Launch;
        showReport(last->report);
        if (isStale())
            emit resultsWentStale();
    }
}

Inspector::Question Workbench::question() const
{
    const SourceEditor* editor = tabs_.active();
    return {currentLaunch(),
            editor != nullptr && !editor->isLaunch() ? editor->path() : document_.launch().source,
            macros_, device_ && device_->empty()};
}

void Workbench::inspect()
{
    if (hasBegun() && !document_.launch().source.empty())
        language_.inspect(question());
}

void Workbench::takeMacros(const Report& report)
{
    if (report.program.deviceMacros.empty() || report.program.deviceMacros == macros_)
        return;
    macros_ = report.program.deviceMacros;
    if (!inspectTimer_->isActive())
        inspect();
}

Launch Workbench::currentLaunch() const
{
    Launch launch = document_.contents().launch;
    launch.device = device_.value_or("");
    launch.debug = isDebug_;
    launch.unsavedText = tabs_.unsavedText();
    launch.allowsPython = !launch.expectedBuffers.empty() && document_.allowsPython();
    return launch;
}

void Workbench::noteChange(int delayMs)
{
    if (!isStale())
        changeSinceRun_ = Change::Launch;
    isPlayerBehind_ = player_.hasBegun();
    if (!isPlayerBehind_)
        player_.end();
    planTimer_->start(delayMs);
    inspectTimer_->start(std::min(delayMs, pauseInTypingMs));
    emit resultsWentStale();
}

void Workbench::chooseDevice(const std::string& id)
{
    if (std::exchange(device_, id) == id)
        return;
    emit deviceChosen(id);
    ++edits_;
    noteChange(0);
}

void Workbench::setDebug(bool isDebug)
{
    isDebug_ = isDebug;
    ++edits_;
    noteChange(0);
}

void Workbench::run()
{
    start([](Session& session, const Launch& launch, const RunOptions& options) {
        return session.run(launch, options);
    });
}

void Workbench::runKernel(const std::string& file, const std::string& kernel)
{
    if (document_.kernelNamed(kernel) == nullptr)
        book_.openSource(file);
    book_.chooseKernel(kernel);
    run();
}

void Workbench::runTests(const std::vector<std::string>& files)
{
    const auto work = [this, files](Session& session, const Launch& current,
                                    const RunOptions& /*options*/) {
        for (const std::string& file : files) {
            Report report;
            try {
                const auto text = current.unsavedText.find(file);
                Launch launch = (text != current.unsavedText.end() ? parseLaunch(text->second, file)
                                                                   : readLaunchFile(file))
                                    .launch;
                launch.source = canonicalPath(launch.source);
                launch.device = current.device;
                launch.unsavedText = current.unsavedText;
                launch.allowsPython = isPythonAllowedFor(file);
                report = runAsTest(session, launch);
            } catch (const Refusal& refusal) {
                report.findings = {refusal.finding};
            }
            if (report.wasStopped)
                break;
            report.buffers.clear();
            emit tested(file, sharedForWindow(std::move(report)));
        }
        return Report();
    };
    start(work, Activity::Batch);
}

void Workbench::sweep(const Control& control, const std::string& buffer)
{
    constexpr unsigned count = 6;
    const auto work = [=, this](Session& session, const Launch& launch, const RunOptions& options) {
        const std::vector<std::string> values = sweepValues(control, count);
        const auto reports = std::make_shared<const std::vector<Report>>(
            clyde::sweep(session, launch, options, control.name, values, buffer));
        if (!reports->back().wasStopped)
            emit swept(control.name, values, reports);
        return Report();
    };
    if (catchUp())
        start(work, Activity::Batch);
}

void Workbench::profile()
{
    start([](Session& session, const Launch& launch, const RunOptions& options) {
        Report report = profileLaunch(session, launch, options);
        if (report.answers.profile)
            keepProfile(fittedToSource(launch, report.program.kernels), report);
        return report;
    });
}

void Workbench::look(Questions questions)
{
    questions.runsFirst = false;
    // A simulation's frame cannot be had from the launch alone.
    player_.whenSettled([this, questions]() mutable {
        const std::shared_ptr<Simulation> simulation = player_.simulation();
        questions.hangingStep = isStale() ? std::nullopt : hangingStep_;
        questions.frame = isStale() ? std::nullopt : endFrame_;
        start(
            [=](Session& session, const Launch& launch, const RunOptions& options) {
                return simulation ? simulation->look(questions)
                                  : lookInto(session, launch, options, questions);
            },
            Activity::Looking);
    });
}

void Workbench::tune(bool startsAfresh)
{
    start([=](Session& session, const Launch& launch, const RunOptions& options) {
        return tuneLaunch(session, launch, options, {.startsAfresh = startsAfresh});
    });
}

bool Workbench::catchUp()
{
    book_.catchUp();
    begin();
    const std::optional<Finding>& problem = document_.contents().problem;
    if (problem)
        showFindings({*problem});
    return !problem && !document_.launch().source.empty();
}

void Workbench::start(const std::function<Report(Session&, const Launch&, const RunOptions&)>& work,
                      Activity activity)
{
    // A table's editor gives up its text when it loses the focus.
    if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        const QPointer<QLineEdit> alive = field;
        field->clearFocus();
        if (!alive.isNull() && alive->isVisible())
            alive->setFocus();
    }
    if (!catchUp() && activity != Activity::Batch)
        return;
    if (activity != Activity::Looking)
        player_.end();
    away_.reset();
    activity_ = activity;
    if (activity == Activity::Running) {
        planTimer_->stop();
        changeSinceRun_ = Change::None;
    }
    session_.start([work, launch = currentLaunch()](Session& session, const RunOptions& options) {
        return work(session, launch, options);
    });
    emit runningChanged(true);
}

void Workbench::stop()
{
    // A look that is stopped leaves its simulation where it was.
    if (!isRunning())
        player_.end();
    session_.stopWork();
}

void Workbench::noteEnd(const Report& report)
{
    hangingStep_ = hangingStepOf(report);
    endFrame_ = report.frames ? std::optional(report.frames->current) : std::nullopt;
}

void Workbench::finish(const SharedReport& report)
{
    const Activity ended = std::exchange(activity_, Activity::Idle);
    emit runningChanged(false);
    if (auto away = std::exchange(away_, std::nullopt); away || ended == Activity::Batch) {
        if (ended == Activity::Running)
            recent_.keep({away->launch, report, away->edits});
        return;
    }
    takeMacros(*report);
    // Later, so that the disk does not hold up the results.
    QTimer::singleShot(50, &book_, &LaunchBook::settle);
    const auto isBuildError = [](const Finding& finding) {
        return finding.kind == FindingKind::Build && finding.severity == Severity::Error;
    };
    if (ended == Activity::Looking && std::ranges::none_of(report->findings, isBuildError))
        return emit looked(report);
    if (player_.hasBegun())
        return;
    noteEnd(*report);
    // A tuning's report is of a launch with its guesses written in.
    if (report->answers.tuning) {
        planTimer_->start(0);
    } else if (!isStale()) {
        document_.setPlan(report);
    }
    showReport(report);
    if (isStale())
        emit resultsWentStale();
}

void Workbench::showFindings(std::vector<Finding> findings)
{
    showReport(sharedForWindow({.findings = std::move(findings)}));
}

void Workbench::showReport(const SharedReport& report)
{
    emit finished(shown_ = report);
}

} // namespace clyde::ui
