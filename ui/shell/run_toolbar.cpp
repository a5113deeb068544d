#include "ui/shell/run_toolbar.h"

#include "ui/shell/workbench.h"
#include "ui/style/settings.h"
#include "ui/style/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace clyde::ui {
namespace {

QComboBox* addChooser(QToolBar& bar, const char* name, const QString& title, int characters)
{
    auto* chooser = new QComboBox;
    chooser->setObjectName(name);
    chooser->setAccessibleName(title);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setMinimumContentsLength(characters);
    bar.addSeparator();
    bar.addWidget(new QLabel(" " + title + " "));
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
    addKernelChooser();
    addModeAndChecks(runMenu);
    addDeviceChooser();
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
    connect(&workbench_, &Workbench::runningChanged, stop, &QAction::setEnabled);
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
            [&](const QString& name) { document.chooseKernel(name.toStdString()); });
    connect(&document, &LaunchDocument::changed, this, [&document, kernels] {
        kernels->clear();
        for (const Signature& kernel : document.plan().program.kernels)
            kernels->addItem(toQt(kernel.name));
        kernels->setCurrentIndex(
            document.kernel() != nullptr ? kernels->findText(toQt(document.kernel()->name)) : -1);
    });
}

void RunToolBar::addModeAndChecks(QMenu& runMenu)
{
    QComboBox* mode = addChooser(*this, "mode", tr("Mode"), 7);
    mode->addItems({tr("Debug"), tr("Release")});
    mode->setToolTip(
        tr("Release defines NDEBUG and checks nothing: your own program's results and times"));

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
            });
        });
        connect(&document, &LaunchDocument::changed, action, [&, action] {
            action->setChecked(
                document.launch().checks.value_or(defaultChecks()).contains(info.check));
        });
    }
    auto* button = new QToolButton;
    button->setText(tr("Checks "));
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
    QComboBox* devices = addChooser(*this, "device", tr("Device"), 28);
    connect(devices, &QComboBox::activated, this, [this, devices] {
        workbench_.chooseDevice(devices->currentData().toString().toStdString());
    });
    connect(&workbench_, &Workbench::devicesListed, this, [devices](const DeviceList& list) {
        devices->clear();
        for (const Device& device : list.devices)
            devices->addItem(toQt(device.id() + "  " + device.name), toQt(device.id()));
        devices->setCurrentIndex(-1);
    });
    connect(&workbench_, &Workbench::deviceChosen, this, [devices](const std::string& id) {
        devices->setCurrentIndex(devices->findData(toQt(id)));
    });
}

} // namespace clyde::ui
