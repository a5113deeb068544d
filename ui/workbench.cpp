#include "ui/workbench.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/theme.h"

#include <QApplication>
#include <QLineEdit>
#include <QPointer>
#include <QTimer>

namespace clyde::ui {
namespace {

constexpr int pauseInSourceMs = 250;
constexpr int pauseInFieldMs = 40;

} // namespace

Workbench::Workbench(EditorTabs& tabs) : tabs_(tabs), planTimer_(new QTimer(this))
{
    planTimer_->setSingleShot(true);
    connect(planTimer_, &QTimer::timeout, this, [this] {
        if (!document_.launch().source.empty())
            session_.plan(currentLaunch());
    });
    connect(&tabs_, &EditorTabs::textEdited, this, [this] {
        document_.noteSourceEdited();
        noteChange(pauseInSourceMs);
    });
    connect(&document_, &LaunchDocument::edited, this, [this] { noteChange(pauseInFieldMs); });
    connect(&session_, &SessionThread::planned, this, [this](const SharedReport& plan) {
        if (!planTimer_->isActive())
            document_.setPlan(plan);
    });
    connect(&session_, &SessionThread::finished, this, &Workbench::finish);
    connect(&session_, &SessionThread::progressed, this, &Workbench::progressed);
    connect(&session_, &SessionThread::devicesListed, this, [this](const DeviceList& list) {
        emit devicesListed(list);
        if (std::ranges::any_of(list.devices,
                                [](const Device& device) { return !device.isSimulator; }))
            emit deviceChosen(device_ = clyde::chooseDevice(list, "").id());
    });
    session_.listDevices();
}

Launch Workbench::currentLaunch() const
{
    Launch launch = document_.contents().launch;
    launch.device = device_;
    launch.debug = isDebug_;
    launch.unsavedText = tabs_.unsavedText();
    return launch;
}

void Workbench::noteChange(int delayMs)
{
    hasChangedSinceRun_ = true;
    planTimer_->start(delayMs);
    emit resultsWentStale();
}

void Workbench::chooseDevice(const std::string& id)
{
    if (std::exchange(device_, id) == id)
        return;
    emit deviceChosen(id);
    noteChange(0);
}

void Workbench::setDebug(bool isDebug)
{
    isDebug_ = isDebug;
    noteChange(0);
}

void Workbench::run()
{
    // A table's editor gives up its text when it loses the focus.
    if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget())) {
        const QPointer<QLineEdit> alive = field;
        field->clearFocus();
        if (!alive.isNull() && alive->isVisible())
            alive->setFocus();
    }
    if (document_.launch().source.empty())
        return;
    try {
        for (SourceEditor* editor : tabs_.editors())
            editor->reloadIfChanged();
    } catch (const Refusal& refusal) {
        return showFindings({refusal.finding});
    }
    planTimer_->stop();
    hasChangedSinceRun_ = false;
    session_.run(currentLaunch());
    emit runningChanged(isRunning_ = true);
}

void Workbench::stop()
{
    session_.stopRun();
}

void Workbench::finish(const SharedReport& report)
{
    emit runningChanged(isRunning_ = false);
    if (!hasChangedSinceRun_)
        document_.setPlan(report);
    emit finished(report);
    if (hasChangedSinceRun_)
        emit resultsWentStale();
}

void Workbench::showFindings(std::vector<Finding> findings)
{
    emit finished(std::make_shared<const Report>(Report{.findings = std::move(findings)}));
}

} // namespace clyde::ui
