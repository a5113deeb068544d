#pragma once

#include "ui/project/project.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/layouts.h"
#include "ui/shell/panels.h"
#include "ui/shell/workbench.h"
#include "ui/style/appearance.h"

class QMainWindow;
class QMenu;

namespace clyde::ui {

class StatusBar;

/// The parts of one window, in the order in which they are made.
struct Shell {
    explicit Shell(QMainWindow& window);
    Shell(const Shell&) = delete;
    Shell& operator=(const Shell&) = delete;
    ~Shell();

    /// An extra run, whose answer appears in `panel`.
    void look(QWidget* panel, Questions questions);

    QMainWindow& window;
    Appearance appearance;
    EditorTabs& tabs;
    Workbench workbench;
    Project project;
    FileCommands files;
    Panels panels;
    Layouts layouts;
    StatusBar* status;
};

/// Connects each panel's signals to what they ask for.
void connectPanels(Shell& shell);
/// The part of that which is about playing, and the controls.
void connectLive(Shell& shell);
/// Find uses, Rename and Format.
void addSourceCommands(QMenu& edit, Shell& shell);
/// Also the toolbar.
void addMenus(Shell& shell);

} // namespace clyde::ui
