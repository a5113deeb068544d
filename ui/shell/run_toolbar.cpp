#include "ui/shell/run_toolbar.h"

#include "ui/launch/launch_panel.h"
#include "ui/shell/workbench.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace clyde::ui {
namespace {

QComboBox* addChooser(QToolBar& bar, const char* name, const QString& title, int characters)
{
    QComboBox* chooser = makeChooser(name, title, characters);
    bar.addWidget(chooser);
    return chooser;
}

} // namespace

RunToolBar::RunToolBar(Workbench& workbench, QMenu& runMenu)
    : QToolBar(tr("Run")), workbench_(workbench)
{
    setObjectName("runToolBar");
    setMovable(false);
    setIconSize({16, 16});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addRunActions(runMenu);
    addAutomaticRuns(runMenu);
    addSeparator();
    addKernelChooser();
    addModeAndChecks(runMenu);
    addDeviceChooser();
    toggleViewAction()->setVisible(false);
    layout()->setSpacing(4);
}

void RunToolBar::addPlayAction(QAction* play)
{
    insertAction(actions().at(1), play);
    // It keeps its width when it turns into Pause.
    QWidget* button = widgetForAction(play);
    button->setMinimumWidth(button->sizeHint().width() +
                            button->fontMetrics().horizontalAdvance("se"));
}

void RunToolBar::addDebugAction(QAction* start)
{
    QToolButton* button =
        makeToolButton("startDebugging", Symbol::Debug, tr("Step through"),
                       tr("Step through a work-item (F6)"), [start] { start->trigger(); });
    button->setAutoRaise(true);
    insertWidget(actions().at(2), button);
}

void RunToolBar::addLayoutsAndPalette(const QList<QAction*>& layouts, QAction* palette)
{
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(gap);
    addActions(layouts);
    addSeparator();
    addWidget(makeToolButton("commands", Symbol::Search, tr("Ctrl+K"),
                             tr("Find a command (Ctrl+K)"), [palette] { palette->trigger(); }));
}

void RunToolBar::addRunActions(QMenu& runMenu)
{
    QAction* run = addAction(iconFor(Symbol::Run), tr("&Run"), &workbench_, &Workbench::run);
    run->setObjectName("run");
    run->setShortcuts({Qt::CTRL | Qt::Key_R, Qt::Key_F5});
    run->setToolTip(tr("Run (Ctrl+R or F5)"));
    QAction* stop = addAction(iconFor(Symbol::Stop), tr("&Stop"), &workbench_, &Workbench::stop);
    stop->setObjectName("stop");
    stop->setShortcut(Qt::SHIFT | Qt::Key_F5);
    stop->setToolTip(tr("Stop (Shift+F5)"));
    stop->setEnabled(false);
    const auto enable = [this, stop] {
        const Player& player = workbench_.player();
        stop->setEnabled(workbench_.isRunning() || player.hasBegun() || player.isWaiting());
    };
    connect(&workbench_, &Workbench::runningChanged, stop, enable);
    connect(&workbench_.player(), &Player::stateChanged, stop, enable);
    runMenu.addActions({run, stop});
}

void RunToolBar::addAutomaticRuns(QMenu& runMenu)
{
    for (const auto& [name, title, set] :
         {std::tuple("runOnSave", tr("Run on sa&ve"), &Workbench::setRunsOnSave),
          {"runAsTyped", tr("Run as I &type"), &Workbench::setRunsAsTyped}}) {
        QAction* action = runMenu.addAction(title);
        action->setObjectName(name);
        action->setCheckable(true);
        connect(action, &QAction::toggled, &workbench_, set);
        action->setChecked(openSettings().value(name).toBool());
        connect(action, &QAction::toggled, this,
                [name = name](bool isOn) { openSettings().setValue(name, isOn); });
    }
}

void RunToolBar::addKernelChooser()
{
    QComboBox* kernels = addChooser(*this, "kernel", tr("Kernel"), 16);
    LaunchDocument& document = workbench_.document();
    connect(kernels, &QComboBox::textActivated, this,
            [this](const QString& name) { workbench_.book().chooseKernel(name.toStdString()); });
    kernels->setPlaceholderText(tr("No kernel"));
    connect(&document, &LaunchDocument::changed, this,
            [&document, kernels] { listKernels(*kernels, document); });
}

void RunToolBar::addModeAndChecks(QMenu& runMenu)
{
    QComboBox* mode = addChooser(*this, "mode", tr("Mode"), 7);
    mode->addItems({tr("Debug"), tr("Release")});
    mode->setToolTip(
        tr("Release defines NDEBUG and checks nothing: your own program's results and times"));

    runMenu.addAction(tr("Switch between Debug and Re&lease"), mode,
                      [mode] { mode->setCurrentIndex(1 - mode->currentIndex()); });
    QMenu* menu = runMenu.addMenu(tr("&Checks"));
    LaunchDocument& document = workbench_.document();
    for (const CheckInfo& info : allChecks()) {
        QAction* action = menu->addAction(toQt(info.title));
        action->setObjectName("check_" + toQt(info.name));
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [&](bool isOn) {
            document.edit([&](Launch& launch) {
                Checks checks = launch.checks.value_or(defaultChecks());
                checks.erase(info.check);
                if (isOn)
                    checks.insert(info.check);
                launch.checks = checks == defaultChecks() ? std::nullopt : std::optional(checks);
                launch.warningChecks.clear();
            });
        });
        connect(&document, &LaunchDocument::changed, action, [&, action] {
            action->setChecked(
                document.launch().checks.value_or(defaultChecks()).contains(info.check));
        });
    }
    QToolButton* button =
        makeToolButton("checks", Symbol::Checks, tr("Checks"), tr("What a run checks"));
    connect(&document, &LaunchDocument::changed, button, [&document, button] {
        const Checks checks = document.launch().checks.value_or(defaultChecks());
        button->setText(tr("Checks: %1 of %2").arg(checks.size()).arg(allChecks().size()));
    });
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    addWidget(button);
    connect(mode, &QComboBox::currentIndexChanged, this, [=, this](int index) {
        workbench_.setDebug(index == 0);
        button->setEnabled(index == 0);
        menu->setEnabled(index == 0);
    });
}

void RunToolBar::addDeviceChooser()
{
    QComboBox* devices = addChooser(*this, "device", tr("Device"), 24);
    devices->setPlaceholderText(tr("Looking for devices…"));
    connect(devices, &QComboBox::activated, this, [this, devices] {
        workbench_.chooseDevice(devices->currentData().toString().toStdString());
    });
    connect(&workbench_, &Workbench::devicesListed, this, [devices](const DeviceList& list) {
        QStringList titles;
        for (const Device& device : list.devices)
            titles << toQt(device.id() + "  " + device.name);
        setChoices(*devices, titles, -1);
        for (int index = 0; const Device& device : list.devices)
            devices->setItemData(index++, toQt(device.id()));
        devices->setPlaceholderText(tr("No device"));
    });
    connect(&workbench_, &Workbench::deviceChosen, this, [devices](const std::string& id) {
        devices->setCurrentIndex(devices->findData(toQt(id)));
        devices->setToolTip(plainToolTip(devices->currentText()));
    });
}

} // namespace clyde::ui
