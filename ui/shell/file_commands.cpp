#include "ui/shell/file_commands.h"

#include "data/files/data_file.h"
#include "data/launches/launch_file.h"
#include "data/stores/capture_index.h"
#include "model/text.h"
#include "os/files.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/gallery/examples.h"
#include "ui/project/project.h"
#include "ui/shell/workbench.h"
#include "ui/style/widgets.h"

#include <QDir>
#include <QFileDialog>
#include <filesystem>
#include <fmt/core.h>

namespace clyde::ui {

namespace fs = std::filesystem;

FileCommands::FileCommands(QWidget& window, EditorTabs& tabs, Workbench& workbench)
    : window_(window), tabs_(tabs), workbench_(workbench), document_(workbench.document()),
      book_(workbench.book())
{
}

void FileCommands::open(const std::string& path)
{
    const std::string folder =
        QFileInfo(toQt(path)).isDir() ? path : QFileInfo(toQt(path)).path().toStdString();
    if (const QFileInfo index(toQt(captureIndexPath(folder)));
        index.exists() && (folder == path || index == QFileInfo(toQt(path))))
        return emit captureOpened(toQt(folder));
    try {
        if (folder == path) {
            emit folderOpened(toQt(folder));
        } else if (isLaunchFileName(path)) {
            openLaunch(canonicalPath(path));
        } else {
            openSource(canonicalPath(path));
        }
        emit opened(canonicalPath(path));
    } catch (const Refusal& refusal) {
        workbench_.showFindings({refusal.finding});
    }
}

void FileCommands::openSource(const std::string& path)
{
    std::error_code error;
    // As in any editor, a name that is not there yet starts a new file.
    if (!fs::exists(path, error) && path.ends_with(".cl") &&
        fs::is_directory(fs::path(path).parent_path(), error))
        tabs_.openEvenIfMissing(path);
    else
        tabs_.open(path);
    if (kindOfFile(path) != FileKind::Header || document_.launch().source.empty())
        book_.openSource(path);
}

void FileCommands::openLaunch(const std::string& path)
{
    book_.openLaunchFile(path);
    const LaunchDocument::Contents contents = document_.contents();
    const bool hasSource = tabs_.find(contents.launch.source) != nullptr ||
                           QFileInfo(toQt(contents.launch.source)).isFile();
    tabs_.open(contents.problem || !hasSource ? path : contents.launch.source);
    if (contents.problem)
        workbench_.showFindings({*contents.problem});
}

void FileCommands::edit(const std::string& path)
{
    open(path);
    if (tabs_.find(canonicalPath(path)) != nullptr)
        tabs_.open(path).setFocus();
}

void FileCommands::goTo(const Location& where)
{
    edit(where.file);
    if (tabs_.find(canonicalPath(where.file)) != nullptr)
        tabs_.goToCurrent(where);
}

void FileCommands::askForFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Open a folder"),
                                                             toQt(document_.folder().string()));
    if (!folder.isEmpty())
        open(folder.toStdString());
}

void FileCommands::askAndOpen()
{
    const QString folder = QFileInfo(toQt(document_.launch().source)).path();
    for (const QString& path : QFileDialog::getOpenFileNames(
             &window_, tr("Open"), folder,
             tr("Kernels and launches (*.cl *.h *.toml);;Programs that hold kernels (*.py *.c *.cc "
                "*.cpp *.cxx *.hpp);;All files (*)")))
        open(path.toStdString());
}

void FileCommands::openExample(const QString& name)
{
    const std::string source = unpackExample(name);
    // Where nothing can be written, the first example must still come up.
    if (QFileInfo::exists(toQt(source)))
        return open(source);
    QFile text(":/kernels/" + name + ".cl");
    if (text.open(QFile::ReadOnly))
        book_.openSource(
            tabs_.openUnsaved(name.toStdString(), text.readAll().toStdString()).path());
}

void FileCommands::openEmpty()
{
    book_.openSource(tabs_.openUnsaved("untitled", "").path());
}

void FileCommands::restore(const KeptProfile& profile)
{
    try {
        Launch old = profile.launch();
        old.source = canonicalPath(old.source);
        for (const auto& [path, text] : profile.sources) {
            const bool wasOpen = tabs_.find(path) != nullptr;
            SourceEditor& editor = tabs_.openEvenIfMissing(path);
            editor.replaceLines(text);
            if (!wasOpen && !editor.isModified())
                tabs_.closeTab(tabs_.indexOf(&editor));
        }
        tabs_.openEvenIfMissing(old.source);
        book_.openSource(old.source);
        if (!old.steps.empty())
            book_.chooseKernel(old.steps[0].kernel);
        document_.edit([&](Launch& launch) { launch = old; });
    } catch (const Refusal& refusal) {
        showProblem(&window_, tr("Not restored"), refusal.what());
    }
}

bool FileCommands::saveLaunch(bool asksForName)
{
    book_.catchUp();
    if (SourceEditor* held = book_.editor();
        held != nullptr && (!asksForName || document_.contents().problem))
        return tabs_.save(*held, asksForName);
    SourceEditor* source = tabs_.find(document_.launch().source);
    if (document_.launch().source.empty() ||
        (source != nullptr && !source->isOnDisk() && !tabs_.save(*source)))
        return false;
    fs::path offered = fs::path(document_.launch().source).replace_extension(".toml");
    if (document_.plan().program.kernels.size() > 1 && document_.launch().steps.size() == 1)
        offered.replace_filename(offered.stem().string() + "_" + document_.step().kernel + ".toml");
    const std::string stem = offered.stem();
    for (int number = 2; QFileInfo::exists(toQt(offered.string())); ++number)
        offered.replace_filename(fmt::format("{}_{}.toml", stem, number));
    const std::string file =
        QFileDialog::getSaveFileName(&window_, tr("Save the launch"), toQt(offered.string()),
                                     tr("Launch files (*.toml)"))
            .toStdString();
    if (file.empty())
        return false;
    try {
        book_.saveAs(canonicalPath(isLaunchFileName(file) ? file : file + ".toml"));
        return true;
    } catch (const Refusal& refusal) {
        showProblem(&window_, tr("Not saved"), refusal.what());
        return false;
    }
}

void FileCommands::editLaunch()
{
    if (book_.editor() != nullptr || saveLaunch(true))
        tabs_.open(document_.contents().file).setFocus();
}

void FileCommands::saveAll()
{
    for (SourceEditor* editor : tabs_.editors())
        if (editor->isUnsaved() && !tabs_.save(*editor))
            return;
}

void FileCommands::saveBuffer(const std::string& name, const SharedArray& array)
{
    const QString offered =
        QFileInfo(toQt(document_.launch().source)).dir().filePath(toQt(name) + ".npy");
    const QString file =
        QFileDialog::getSaveFileName(&window_, tr("Save buffer"), offered,
                                     tr("Data (*.npy *.csv *.png *.jpg *.tif *.exr *.bin)"));
    try {
        if (!file.isEmpty())
            saveDataFile(file.toStdString(), name, *array);
    } catch (const Refusal& refusal) {
        showProblem(&window_, tr("Not saved"), refusal.what());
    }
}

void FileCommands::keepAsExpected(const std::string& name, const SharedArray& array)
{
    if (document_.contents().file.empty() && !saveLaunch(true))
        return;
    const std::string file =
        fs::path(document_.contents().file)
            .replace_extension(fmt::format(".{}.expected.npy", replaceAll(name, "/", "_")));
    try {
        saveDataFile(file, name, *array);
    } catch (const Refusal& refusal) {
        return showProblem(&window_, tr("Not saved"), refusal.what());
    }
    document_.edit([&](Launch& launch) {
        auto& all = launch.expectedBuffers;
        const auto old = std::ranges::find_if(
            all, [&](const ExpectedBuffer& expected) { return expected.values.name == name; });
        ExpectedBuffer& expected = old != all.end() ? *old : all.emplace_back();
        expected.values = {name, "@" + file};
        expected.source = ExpectedBuffer::Source::Values;
    });
    saveLaunch(false);
}

QStringList FileCommands::openFiles() const
{
    QStringList files;
    const auto add = [&](const SourceEditor* editor) {
        if (editor == nullptr || !editor->isOnDisk() || tabs_.indexOf(editor) < 0)
            return;
        const std::string launch = book_.launchFileOf(editor->path());
        files << toQt(launch.empty() ? editor->path() : launch);
    };
    std::ranges::for_each(tabs_.editors(), add);
    add(tabs_.current());
    return files;
}

bool FileCommands::mayQuit()
{
    book_.settle();
    return std::ranges::all_of(tabs_.editors(),
                               [this](SourceEditor* editor) { return tabs_.mayDiscard(*editor); });
}

} // namespace clyde::ui
