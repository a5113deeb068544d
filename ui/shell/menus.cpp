#include "ui/buffers/buffers_panel.h"
#include "ui/devices/device_panel.h"
#include "ui/editor/edit_menu.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/explorer/range_explorer.h"
#include "ui/gallery/examples_panel.h"
#include "ui/gallery/welcome_page.h"
#include "ui/help/commands.h"
#include "ui/help/manual.h"
#include "ui/launch/controls_form.h"
#include "ui/launch/launch_panel.h"
#include "ui/live/play_bar.h"
#include "ui/output/findings_view.h"
#include "ui/output/report_panel.h"
#include "ui/profile/profile_panel.h"
#include "ui/profile/tune_panel.h"
#include "ui/project/files_panel.h"
#include "ui/project/outline_panel.h"
#include "ui/project/search_panel.h"
#include "ui/project/tests_panel.h"
#include "ui/shell/file_menu.h"
#include "ui/shell/preferences.h"
#include "ui/shell/run_toolbar.h"
#include "ui/shell/shell.h"
#include "ui/shell/side_bar.h"
#include "ui/style/widgets.h"
#include "ui/trace/probe_panel.h"
#include "ui/trace/trace_panel.h"

#include <QMainWindow>
#include <QMenuBar>
#include <QPlainTextEdit>

namespace clyde::ui {
namespace {

QAction* addCommand(QMenu& menu, const char* title, const char* keys,
                    const std::function<void()>& command)
{
    return menu.addAction(QMenu::tr(title), QKeySequence(keys), &menu, command);
}

/// A command that shows a page in the middle, which is made the first time.
QAction* addPageCommand(QMenu& menu, const char* title, Shell& shell,
                        const std::function<QWidget*()>& make)
{
    return addCommand(menu, title, "", [=, &shell, page = std::make_shared<QWidget*>()] {
        *page = *page != nullptr ? *page : make();
        shell.tabs.showPage(*page, QMenu::tr(title).remove('&'));
    });
}

void addWaysToPanels(QMenu& menu, Shell& shell)
{
    const Panels& panels = shell.panels;
    addCommand(menu, "&Editor", "Alt+0", [&] {
        if (QWidget* page = shell.tabs.currentWidget())
            page->setFocus();
    });
    for (const auto& [title, keys, page] :
         std::initializer_list<std::tuple<const char*, const char*, QWidget*>>{
             {"F&iles", "Ctrl+Shift+E", panels.files},
             {"O&utline", "Alt+O", panels.outline},
             {"Test&s", "Ctrl+Shift+T", panels.tests},
             {"&Devices", "Alt+1", panels.devices},
             {"E&xamples", "Alt+X", panels.examples},
             {"&Launch", "Alt+2", panels.launch->findChild<QWidget*>("stepPage")},
             {"&Controls", "Alt+C", &panels.launch->controls()},
             {"&Findings", "Alt+3", panels.report->findings},
             {"&Output", "Alt+4", panels.report->printed},
             {"Build lo&g", "Alt+5", panels.report->buildLog},
             {"&Buffers", "Alt+6", panels.buffers},
             {"&Work-items", "Alt+7", panels.explorer},
             {"P&rofile", "Alt+8", panels.profile},
             {"Tu&ne", "Alt+9", panels.tune},
             {"Debugger", "Alt+T", panels.trace},
             {"&Probe", "Alt+P", panels.probe}})
        addCommand(menu, title, keys, [page = page] { goToWidget(page); });
}

/// Returns the themes.
QList<QAction*> addViewCommands(QMenu& view, Shell& shell)
{
    const Panels& panels = shell.panels;
    QMenu* layouts = view.addMenu(QMenu::tr("&Layout"));
    layouts->addActions(shell.layouts.actions());
    addCommand(*layouts, "&Reset the layouts", "", [&] {
        shell.layouts.reset();
    })->setObjectName("resetLayouts");
    addWaysToPanels(*view.addMenu(QMenu::tr("&Go to")), shell);
    QMenu* docks = view.addMenu(QMenu::tr("Sho&w"));
    for (const Panel* dock :
         std::initializer_list<Panel*>{panels.side, panels.result, panels.launch, panels.report})
        docks->addAction(dock->toggleViewAction());
    panels.side->toggleViewAction()->setShortcut(Qt::CTRL | Qt::Key_B);
    panels.report->toggleViewAction()->setShortcut(Qt::CTRL | Qt::Key_J);
    docks->addAction(panels.buffers->compareAction());
    view.addMenu(QMenu::tr("&Devices"))->addActions(panels.devices->commands());
    QMenu* themes = view.addMenu(QMenu::tr("&Theme"));
    shell.appearance.addChoicesTo(*themes);
    view.addSeparator();
    addEditorViewCommands(view, *panels.editors);
    return themes->actions();
}

void addRunCommands(QMenu& run, Shell& shell)
{
    const Panels& panels = shell.panels;
    run.addSeparator();
    run.addActions(panels.play->commands());
    run.addSeparator();
    addCommand(run, "Run &all tests of the folder", "Ctrl+Shift+R", [&] {
        bringIntoView(panels.tests);
        panels.tests->runAll();
    });
    addCommand(run, "Pro&file", "Ctrl+P", [&] {
        bringIntoView(panels.profile);
        shell.workbench.profile();
    });
    addCommand(run, "T&une", "Ctrl+T", [&] {
        bringIntoView(panels.tune);
        shell.workbench.tune(false);
    });
    run.addSeparator();
    addCommand(run, "&Next finding", "F8", [&] { panels.report->findings->goToNext(1); });
    addCommand(run, "&Previous finding", "Shift+F8",
               [&] { panels.report->findings->goToNext(-1); });
    run.addMenu(QMenu::tr("Selected fin&ding"))->addActions(panels.report->findings->commands());
}

void addDebugCommands(QMenu& debug, Shell& shell)
{
    const Panels& panels = shell.panels;
    for (QAction* command : panels.trace->commands())
        debug.addAction(command != nullptr ? command : debug.addSeparator());
    const auto addAtCursor = [&](const char* title, const char* keys, auto command) {
        addCommand(debug, title, keys, [&shell, command] {
            if (SourceEditor* editor = shell.tabs.active();
                editor != nullptr && !editor->isLaunch())
                command(*editor,
                        Location{editor->path(), editor->placeOf(editor->cursor()).first, 1});
        });
    };
    debug.addSeparator();
    addAtCursor("Toggle &breakpoint", "F9", [](SourceEditor& editor, const Location& line) {
        editor.toggleBreakpoint(line.line);
    });
    addAtCursor("&Trace to this line", "F4", [&](SourceEditor&, const Location& line) {
        panels.trace->requestTrace(std::nullopt, line);
    });
    addAtCursor("&Probe this value in all work-items", "F7",
                [&](SourceEditor& editor, const Location& line) {
                    panels.probe->probe(line, editor.hasSelectedText()
                                                  ? editor.selectedText()
                                                  : toQt(editor.wordAt(editor.cursor()).text));
                });
    addCommand(debug, "Show &coverage", "Shift+F7",
               [&] { shell.workbench.look({.wantsCoverage = true}); });
}

void addWelcome(QMenu& help, Shell& shell, const QList<QAction*>& starts)
{
    QAction* welcome = addPageCommand(help, "&Welcome", shell, [&shell, starts] {
        auto* page = new WelcomePage(starts);
        QObject::connect(page, &WelcomePage::exampleChosen, &shell.files,
                         &FileCommands::openExample);
        QObject::connect(page, &WelcomePage::fileChosen, &shell.files,
                         [&](const QString& path) { shell.files.open(path.toStdString()); });
        QObject::connect(&shell.tabs, &QTabWidget::currentChanged, page, [&shell, page] {
            if (shell.tabs.currentWidget() == page)
                page->showRecent(FileMenu::recentFiles());
        });
        QObject::connect(&shell.tabs, &EditorTabs::editorAdded, page, [&shell, page] {
            QTimer::singleShot(0, page, [&shell, page] {
                if (shell.tabs.count() > 1)
                    shell.tabs.removeTab(shell.tabs.indexOf(page));
            });
        });
        return page;
    });
    welcome->setObjectName("welcome");
    QObject::connect(
        &shell.tabs, &QTabWidget::currentChanged, welcome,
        [&shell, welcome] {
            if (shell.tabs.count() == 0)
                welcome->trigger();
        },
        Qt::QueuedConnection);
}

/// Returns the command palette's.
QAction* addHelpCommands(QMenu& help, Shell& shell)
{
    QMenuBar& menus = *shell.window.menuBar();
    QAction* palette = addCommand(help, "Find a &command…", "", [&] { showCommandPalette(menus); });
    palette->setShortcuts(QKeySequence::listFromString("Ctrl+K; Ctrl+Shift+P"));
    QAction* manual = addPageCommand(help, "&Manual", shell, [] { return new Manual; });
    manual->setObjectName("manual");
    addCommand(help, "&Explain the name at the cursor", "F1", [&shell, manual] {
        if (!describeAtCursor(*shell.panels.editors))
            manual->trigger();
    });
    addPageCommand(help, "&Keys", shell, [&] {
        return makeKeysPage(menus);
    })->setObjectName("showKeys");
    return palette;
}

} // namespace

void addMenus(Shell& shell)
{
    const Panels& panels = shell.panels;
    QMenuBar& menus = *shell.window.menuBar();
    auto* file = new FileMenu(shell.window, shell.tabs, shell.files, shell.project);
    QObject::connect(file, &FileMenu::openedForProfile, file, [&shell] {
        shell.layouts.choose(Layouts::Profile);
        shell.workbench.profile();
    });
    menus.addMenu(file);
    QMenu& edit = *menus.addMenu(QMenu::tr("&Edit"));
    addEditCommands(edit, *panels.editors);
    addSourceCommands(edit, shell);
    const QList<QAction*> themes = addViewCommands(*menus.addMenu(QMenu::tr("&View")), shell);
    menus.addMenu(QMenu::tr("&Launch"))->addActions(panels.launch->commands());
    QMenu& run = *menus.addMenu(QMenu::tr("&Run"));
    auto* toolBar = new RunToolBar(shell.workbench, run);
    addRunCommands(run, shell);
    addDebugCommands(*menus.addMenu(QMenu::tr("&Debug")), shell);
    QMenu& help = *menus.addMenu(QMenu::tr("&Help"));
    toolBar->addDebugAction(panels.trace->commands().front());
    toolBar->addPlayAction(panels.play->commands().front());
    toolBar->addLayoutsAndPalette(shell.layouts.actions(), addHelpCommands(help, shell));
    shell.window.addToolBar(toolBar);
    addWelcome(help, shell, file->starts());
    addCommand(help, "&About Clyde", "", [&] { showAbout(shell.window); });

    edit.addSeparator();
    addCommand(edit, "Search in &all files…", "Ctrl+Shift+F", [&] { panels.search->begin(); });
    addCommand(edit, "Pre&ferences…", "Ctrl+,", [&shell, &run, themes] {
        showPreferences(
            shell.window, shell.tabs, themes,
            {run.findChild<QAction*>("runOnSave"), run.findChild<QAction*>("runAsTyped")});
    });
}

} // namespace clyde::ui
