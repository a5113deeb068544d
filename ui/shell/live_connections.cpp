#include "model/text.h"
#include "ui/buffers/buffers_panel.h"
#include "ui/buffers/sweep_dialog.h"
#include "ui/editor/report_marks.h"
#include "ui/launch/controls_form.h"
#include "ui/launch/launch_panel.h"
#include "ui/live/play_bar.h"
#include "ui/live/recording.h"
#include "ui/output/report_panel.h"
#include "ui/shell/shell.h"
#include "ui/shell/status_bar.h"
#include "ui/style/widgets.h"
#include "ui/trace/trace_cursor.h"

#include <QFileDialog>
#include <QMainWindow>

namespace clyde::ui {
namespace {

void saveAnimation(Shell& shell)
{
    constexpr std::uint64_t usualFrames = 100;
    Player& player = shell.workbench.player();
    const LaunchDocument& document = shell.workbench.document();
    player.pause();
    const QString file = QFileDialog::getSaveFileName(
        &shell.window, PlayBar::tr("Save the animation"),
        toQt(std::filesystem::path(document.launch().source).replace_extension(".gif").string()),
        PlayBar::tr("Animations (*.gif)"));
    if (file.isEmpty())
        return;
    const std::optional<FramesReport>& frames = document.plan().frames;
    bringIntoView(shell.panels.buffers);
    try {
        new Recording(
            &shell.window, player, [&shell] { return shell.panels.buffers->snapshot(); },
            file.toStdString(),
            player.length() > 1 ? player.length() : (frames ? frames->asked : usualFrames),
            shell.panels.play->speed());
    } catch (const Refusal& refusal) {
        showProblem(&shell.window, PlayBar::tr("Not saved"), refusal.what());
    }
}

void connectPlayer(Shell& shell)
{
    const Panels& panels = shell.panels;
    Player* player = &shell.workbench.player();
    player->shownBuffers = [&] { return panels.buffers->shownBuffers(); };
    QObject::connect(player, &Player::moved, panels.buffers, &BuffersPanel::showMoving);
    QObject::connect(player, &Player::reported, panels.report, [&](const SharedReport& report) {
        panels.marks->showReport(report);
        panels.report->showReport(report);
        panels.cursor->forget();
        shell.status->say(PlayBar::tr("Playing, until a check finds a new error."));
    });
    QObject::connect(player, &Player::editRefused, panels.report, [&](const SharedReport& report) {
        const auto error = std::ranges::find(report->findings, Severity::Error, &Finding::severity);
        if (error != report->findings.end())
            shell.status->say(PlayBar::tr("The last version that worked is still in use. %1")
                                  .arg(toQt(error->message)));
    });
    QObject::connect(player, &Player::said, shell.status, &StatusBar::say);
    QObject::connect(player, &Player::stateChanged, shell.status, [&shell, player] {
        if (player->isWaiting())
            shell.status->say(PlayBar::tr("Working…"));
    });
    QObject::connect(panels.play, &PlayBar::animationRequested, panels.play,
                     [&] { saveAnimation(shell); });
}

void connectControls(Shell& shell)
{
    const Panels& panels = shell.panels;
    LaunchDocument& document = shell.workbench.document();
    Player& player = shell.workbench.player();
    ControlsForm& controls = panels.launch->controls();
    const auto followState = [&] {
        // In a simulation that is not playing, a click is to choose a pixel.
        const bool isStill = document.launch().frames.text.empty() && !player.hasBegun();
        panels.buffers->setSteers((isStill || player.isPlaying()) &&
                                  !controls.pointerValues({}, false).empty());
    };
    QObject::connect(&player, &Player::stateChanged, panels.buffers, followState);
    QObject::connect(&document, &LaunchDocument::changed, panels.buffers, [&, followState] {
        panels.buffers->followLaunch(document.launch());
        panels.play->followLaunch(document.launch());
        followState();
    });
    QObject::connect(panels.buffers, &BuffersPanel::steered, &controls,
                     [&](const QPointF& place, bool isPressed) {
                         // Stirring a simulation is no change to its launch.
                         for (const Binding& value : controls.pointerValues(place, isPressed))
                             player.hasBegun() ? player.move(value) : document.moveControl(value);
                     });
    QObject::connect(panels.buffers, &BuffersPanel::viewKept, &document, [&](ViewSettings view) {
        view.speed = panels.play->speed() > 1 ? panels.play->speed() : 0;
        view.unknownKeys = document.launch().view.unknownKeys;
        document.editQuietly([&](Launch& launch) { launch.view = view; });
    });
}

void connectSweeps(Shell& shell)
{
    const Panels& panels = shell.panels;
    const auto view = std::make_shared<ViewSettings>();
    QObject::connect(&panels.launch->controls(), &ControlsForm::sweepRequested, panels.buffers,
                     [&, view](const Control& control) {
                         *view = panels.buffers->settings();
                         shell.workbench.sweep(control, view->buffer);
                     });
    QObject::connect(
        &shell.workbench, &Workbench::swept, panels.buffers,
        [&, view](const std::string& control, const std::vector<std::string>& values,
                  const std::shared_ptr<const std::vector<Report>>& reports) {
            if (reports->front().program.builtSource.empty())
                return shell.workbench.showReport(sharedForWindow(reports->front()));
            auto* dialog = new SweepDialog(&shell.window, control, values, *reports, *view);
            QObject::connect(dialog, &SweepDialog::valueChosen, &shell.workbench.document(),
                             &LaunchDocument::moveControl);
            QObject::connect(&shell.workbench, &Workbench::launchSwitched, dialog, &QWidget::close);
            dialog->show();
        });
}

} // namespace

void connectLive(Shell& shell)
{
    connectPlayer(shell);
    connectControls(shell);
    connectSweeps(shell);
}

} // namespace clyde::ui
