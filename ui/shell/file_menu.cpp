#include "ui/shell/file_menu.h"

#include "ui/capture/capture_dialog.h"
#include "ui/capture/check_dialog.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/gallery/examples.h"
#include "ui/project/project.h"
#include "ui/shell/file_commands.h"
#include "ui/style/picker.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"
#include "ui/timeline/timeline_dialog.h"

namespace clyde::ui {
namespace {

void quickOpen(QWidget& window, const EditorTabs& tabs, FileCommands& files, const Project& project)
{
    std::vector<Picker::Entry> entries;
    QSet<QString> listed;
    const auto add = [&](const QString& path, const QString& folder) {
        if (listed.contains(path))
            return;
        listed << path;
        entries.push_back(
            {path.section('/', -1), folder,
             iconFor(symbolOf(kindOfFile(path.toStdString()).value_or(FileKind::Kernel))),
             [&files, path] { files.edit(path.toStdString()); }});
    };
    for (const ListedFile& file : project.listing().files)
        add(toQt(file.path), toQt(file.name).section('/', 0, -2));
    for (const SourceEditor* editor : tabs.editors())
        add(toQt(editor->path()), QMenu::tr("open"));
    for (const QString& path : FileMenu::recentFiles())
        add(path, QMenu::tr("recent"));
    new Picker(window, QMenu::tr("Type part of a file's name"), std::move(entries));
}

} // namespace

FileMenu::FileMenu(QWidget& window, EditorTabs& tabs, FileCommands& files, Project& project)
    : QMenu(tr("&File"), &window)
{
    const auto save = [&tabs](bool asksForName) {
        return [&tabs, asksForName] {
            if (SourceEditor* editor =
                    tabs.active() != nullptr ? tabs.find(tabs.active()->path()) : nullptr)
                tabs.save(*editor, asksForName);
        };
    };
    starts_ << addAction(tr("&New file"), QKeySequence::New, &files, &FileCommands::openEmpty)
            << addAction(iconFor(Symbol::Open), tr("&Open a file…"), QKeySequence::Open, &files,
                         &FileCommands::askAndOpen)
            << addAction(tr("Open a &folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, &files,
                         &FileCommands::askForFolder);
    addAction(tr("&Go to a file…"), Qt::CTRL | Qt::Key_E, this,
              [&] { quickOpen(window, tabs, files, project); });
    addRecentFiles(files);
    QMenu* examples = addMenu(tr("&Examples"));
    examples->setObjectName("examples");
    for (const Example& example : allExamples())
        examples->addAction(example.title, &files,
                            [&files, name = example.name] { files.openExample(name); });
    addCapture(window, files);
    addSeparator();
    addAction(iconFor(Symbol::Save), tr("&Save"), QKeySequence::Save, this, save(false));
    addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, save(true));
    addAction(tr("Save a&ll"), &files, &FileCommands::saveAll);
    addSeparator();
    addAction(tr("&Close"), Qt::CTRL | Qt::Key_W, this,
              [&tabs] { tabs.closeTab(tabs.currentIndex()); });
    addAction(tr("Close the fol&der"), &project, &Project::close);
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
    addAction(tr("Chec&k a program…"), this, [&window, &files, dialog] {
        auto* shown = window.findChild<CheckDialog*>();
        if (shown == nullptr) {
            shown = new CheckDialog(&window);
            connect(shown, &CheckDialog::placeChosen, &files, &FileCommands::goTo);
            connect(shown, &CheckDialog::captureAsked, &files,
                    [dialog](const ProgramForm& form, const QString& kernel, qint64 number) {
                        dialog()->captureLaunch(form, kernel, number);
                    });
        }
        shown->show();
        shown->raise();
    })->setObjectName("checkProgram");
    addAction(tr("Profile a pro&gram…"), this, [this, &window, dialog] {
        auto* shown = window.findChild<TimelineDialog*>();
        if (shown == nullptr) {
            shown = new TimelineDialog(&window);
            connect(shown, &TimelineDialog::captureAsked, this,
                    [this, shown, dialog](const ProgramForm& form, const QString& kernel,
                                          qint64 number) {
                        dialog()->captureLaunch(form, kernel, number, [this, shown] {
                            shown->hide();
                            emit openedForProfile();
                        });
                    });
        }
        shown->show();
        shown->raise();
    })->setObjectName("profileProgram");
    addAction(tr("Ca&pture a program's launches…"), this, dialog)->setObjectName("captureProgram");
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
