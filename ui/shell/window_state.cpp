#include "ui/shell/window_state.h"

#include "model/text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/recovery_store.h"
#include "ui/shell/preferences.h"
#include "ui/shell/shell.h"
#include "ui/shell/status_bar.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QMainWindow>
#include <QScreen>

namespace clyde::ui {

bool restoreWindow(Shell& shell, RecoveryStore& recovery, const std::string& path)
{
    const QSettings settings = openSettings();
    if (!shell.window.restoreGeometry(settings.value("window/geometry").toByteArray()))
        shell.window.resize(QSize(1280, 800).boundedTo(shell.window.screen()->availableSize()));
    shell.layouts.restore(settings);
    restoreEditorLook(shell.tabs, settings);
    if (const QString folder = settings.value("files/folder").toString();
        path.empty() && QFileInfo(folder).isDir())
        shell.project.open(folder);
    for (const QString& file :
         path.empty() ? settings.value("files/open").toStringList() : QStringList())
        if (QFileInfo::exists(file))
            shell.files.open(file.toStdString());
    const std::vector<std::string> recovered = recovery.recover();
    for (const std::string& file : recovered)
        shell.files.edit(file);
    const bool isFirst = path.empty() && !settings.contains("files/open") && recovered.empty();
    if (isFirst)
        shell.files.openExample("mandelbrot");
    if (!path.empty())
        shell.files.open(path);
    if (!recovered.empty())
        shell.status->say(QObject::tr("Clyde did not end normally. The unsaved text of %1 is back.")
                              .arg(toQt(counted(recovered.size(), "file"))));
    if (shell.tabs.count() == 0)
        shell.window.findChild<QAction*>("welcome")->trigger();
    shell.tabs.currentWidget()->setFocus();
    return isFirst;
}

void saveWindow(Shell& shell)
{
    QSettings settings = openSettings();
    settings.setValue("format", settingsFormat);
    settings.setValue("window/geometry", shell.window.saveGeometry());
    shell.layouts.save(settings);
    saveEditorLook(shell.tabs, settings);
    settings.setValue("files/open", shell.files.openFiles());
    settings.setValue("files/folder", shell.project.isOpen() ? shell.project.folder() : QString());
}

} // namespace clyde::ui
