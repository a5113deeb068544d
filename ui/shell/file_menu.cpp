#include "ui/shell/file_menu.h"

#include "ui/capture/capture_dialog.h"
#include "ui/editor/editor_tabs.h"
#include "ui/gallery/examples.h"
#include "ui/shell/file_commands.h"
#include "ui/style/settings.h"
#include "ui/style/theme.h"

namespace clyde::ui {

FileMenu::FileMenu(QWidget& window, EditorTabs& tabs, FileCommands& files)
    : QMenu(tr("&File"), &window)
{
    const auto save = [&tabs](bool asksForName) {
        return [&tabs, asksForName] {
            if (SourceEditor* editor = tabs.current())
                tabs.save(*editor, asksForName);
        };
    };
    addAction(tr("&New"), QKeySequence::New, &files, &FileCommands::openEmpty);
    mainActions_ << addAction(iconFor(Symbol::Open), tr("&Open…"), QKeySequence::Open, &files,
                              &FileCommands::askAndOpen);
    addRecentFiles(files);
    QMenu* examples = addMenu(tr("&Examples"));
    examples->setObjectName("examples");
    for (const Example& example : allExamples())
        examples->addAction(example.title, &files,
                            [&files, name = example.name] { files.openExample(name); });
    addCapture(window, files);
    addSeparator();
    mainActions_ << addAction(iconFor(Symbol::Save), tr("&Save"), QKeySequence::Save, this,
                              save(false));
    addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, save(true));
    addAction(tr("Save &launch"), Qt::CTRL | Qt::ALT | Qt::Key_S, this, [&files] {
        files.saveLaunch(false);
    })->setObjectName("saveLaunch");
    addAction(tr("Save launc&h as…"), this, [&files] { files.saveLaunch(true); });
    addSeparator();
    addAction(tr("&Close"), Qt::CTRL | Qt::Key_W, this,
              [&tabs] { tabs.closeTab(tabs.currentIndex()); });
    addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
}

void FileMenu::addCapture(QWidget& window, FileCommands& files)
{
    const auto dialog = [&window, &files] {
        auto* shown = window.findChild<CaptureDialog*>();
        if (shown == nullptr) {
            shown = new CaptureDialog(&window);
            connect(shown, &CaptureDialog::launchChosen, &files, &FileCommands::open);
        }
        shown->show();
        shown->raise();
        return shown;
    };
    addAction(tr("Ca&pture…"), this, dialog)->setObjectName("captureProgram");
    connect(&files, &FileCommands::captureOpened, this,
            [dialog](const QString& folder) { dialog()->showCapture(folder); });
}

QStringList FileMenu::recentFiles()
{
    return openSettings().value("files/recent").toStringList();
}

void FileMenu::addRecentFiles(FileCommands& files)
{
    QMenu* menu = addMenu(tr("Open &recent"));
    menu->setObjectName("recent");
    connect(this, &QMenu::aboutToShow, menu, [menu, &files] {
        menu->clear();
        for (const QString& path : recentFiles())
            menu->addAction(QString(path).replace("&", "&&"), &files,
                            [&files, path] { files.open(path.toStdString()); });
        menu->setEnabled(!menu->isEmpty());
    });
    // Queued, since saving the settings waits for the disk.
    connect(
        &files, &FileCommands::opened, this,
        [](const std::string& path) {
            QStringList recent = recentFiles();
            recent.removeAll(toQt(path));
            recent.prepend(toQt(path));
            if (recent != recentFiles())
                openSettings().setValue("files/recent", recent.mid(0, 12));
        },
        Qt::QueuedConnection);
}

} // namespace clyde::ui
