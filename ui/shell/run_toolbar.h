#pragma once

#include <QToolBar>

class QMenu;

namespace clyde::ui {

class Workbench;

/// Run and Stop, and what a run is made with: the kernel, the mode, the checks and the device.
class RunToolBar : public QToolBar {
    Q_OBJECT
public:
    /// Adds the same commands to `runMenu`.
    RunToolBar(Workbench& workbench, QMenu& runMenu);

    /// Beside Run and Stop.
    void addPlayAction(QAction* play);
    void addDebugAction(QAction* start);
    /// At the right end.
    void addLayoutsAndPalette(const QList<QAction*>& layouts, QAction* palette);

private:
    void addRunActions(QMenu& runMenu);
    void addAutomaticRuns(QMenu& runMenu);
    void addKernelChooser();
    void addModeAndChecks(QMenu& runMenu);
    void addDeviceChooser();

    Workbench& workbench_;
};

} // namespace clyde::ui
