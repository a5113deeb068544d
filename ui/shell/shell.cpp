#include "ui/shell/shell.h"

#include "ui/editor/editor_area.h"
#include "ui/editor/editor_tabs.h"
#include "ui/shell/status_bar.h"
#include "ui/style/panel.h"

#include <QMainWindow>

namespace clyde::ui {

Shell::Shell(QMainWindow& window)
    : window(window), tabs(*new EditorTabs), workbench(tabs), files(window, tabs, workbench),
      panels(tabs, workbench, project), layouts(window, panels),
      status(new StatusBar(workbench, tabs))
{
    window.setCentralWidget(panels.editors);
    window.setStatusBar(status);
}

Shell::~Shell()
{
    // The panels and the editors refer to the workbench, and so must go before it.
    window.removeEventFilter(&layouts);
    tabs.blockSignals(true);
    delete status;
    qDeleteAll(window.findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly));
    delete panels.editors;
}

void Shell::look(QWidget* panel, Questions questions)
{
    questions.step = questions.step.value_or(workbench.document().stepIndex());
    if (questions.trace || questions.writers)
        layouts.choose(Layouts::Debug);
    bringIntoView(panel);
    workbench.look(questions);
}

} // namespace clyde::ui
