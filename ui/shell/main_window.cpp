#include "ui/shell/main_window.h"

#include "ui/editor/recovery_store.h"
#include "ui/shell/shell.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/window_state.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMimeData>
#include <QTimer>

namespace clyde::ui {

MainWindow::MainWindow(const std::string& path)
    : shell_(std::make_unique<Shell>(*this)),
      recovery_(std::make_unique<RecoveryStore>(shell_->tabs))
{
    setAcceptDrops(true);
    setWindowTitle("Clyde");
    addMenus(*shell_);
    connectPanels(*shell_);
    connect(recovery_.get(), &RecoveryStore::failed, shell_->status, &StatusBar::say);
    connect(&workbench().book(), &LaunchBook::namesChanged, this, [this] {
        if (const std::string& source = workbench().document().launch().source; !source.empty())
            setWindowTitle(QFileInfo(toQt(source)).fileName() + " – Clyde");
    });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (now != nullptr && now->window() == this)
            now->installEventFilter(this);
    });
    isFirstStart_ = restoreWindow(*shell_, *recovery_, path);
}

MainWindow::~MainWindow() = default;

Workbench& MainWindow::workbench()
{
    return shell_->workbench;
}

FileCommands& MainWindow::files()
{
    return shell_->files;
}

/// The editor and Qt's fields have commands of their own on many keys, such as Ctrl+K. The menus'
/// come first.
bool MainWindow::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* key =
        event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
    return key != nullptr && (key->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) != 0 &&
           std::ranges::any_of(findChildren<QAction*>(), [key](const QAction* action) {
               return action->shortcutContext() == Qt::WindowShortcut &&
                      action->shortcuts().contains(key->keyCombination());
           });
}

void MainWindow::paintEvent(QPaintEvent* /*event*/)
{
    QTimer::singleShot(40, &workbench(),
                       std::exchange(isFirstStart_, false) ? &Workbench::run : &Workbench::begin);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (files().mayQuit())
        saveWindow(*shell_);
    else
        event->ignore();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            files().open(url.toLocalFile().toStdString());
}

} // namespace clyde::ui
