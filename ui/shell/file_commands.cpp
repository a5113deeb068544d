#include "ui/shell/file_commands.h"

#include "data/files/data_file.h"
#include "data/launches/launch_file.h"
#include "data/stores/capture_index.h"
#include "model/text.h"
#include "os/files.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/gallery/examples.h"
#include "ui/shell/workbench.h"
#include "ui/style/settings.h"
#include "ui/style/theme.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileDialog>

#include <QMessageBox>
#include <filesystem>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

namespace fs = std::filesystem;

/// Away from the user's own folders, which only Save writes to.
std::string lastLaunchFile(const std::string& source)
{
    const QByteArray hash =
        QCryptographicHash::hash(QByteArray::fromStdString(source), QCryptographicHash::Sha1);
    return dataFolder("launches/" + hash.toHex() + ".toml").toStdString();
}

/// The launch that `source` last ran with, else the launch file beside it, else all guesses.
LaunchDocument::Contents launchFor(const std::string& source)
{
    const std::string last = lastLaunchFile(source);
    const std::string beside = fs::path(source).replace_extension(".toml");
    std::vector<std::string> files{last, beside};
    if (QFileInfo(toQt(beside)).lastModified() > QFileInfo(toQt(last)).lastModified())
        std::ranges::reverse(files);
    for (const std::string& file : files) {
        try {
            Launch launch = readLaunchFile(file).launch;
            launch.source = canonicalPath(launch.source);
            launch.followsSource = true;
            if (launch.source == source)
                return {launch, file == beside ? file : ""};
        } catch (const Refusal&) {
            // Missing, or not a launch: the user asked for the kernel, and gets it either way.
            continue;
        }
    }
    return {{.source = source, .followsSource = true}};
}

bool isHeaderName(const std::string& path)
{
    const std::string ending = lowercase(fs::path(path).extension().string());
    return ending == ".h" || ending == ".clh" || ending == ".hcl" || ending == ".inc";
}

bool isChangedOnDisk(const LaunchDocument::Contents& contents)
{
    const std::string stamp = os::fileStamp(contents.file);
    return !stamp.empty() && !contents.stamp.empty() && stamp != contents.stamp;
}

} // namespace

FileCommands::FileCommands(QWidget& window, EditorTabs& tabs, Workbench& workbench)
    : window_(window), tabs_(tabs), workbench_(workbench), document_(workbench.document())
{
    connect(&tabs_, &QTabWidget::currentChanged, this, &FileCommands::followTab);
    connect(&tabs_, &EditorTabs::renamed, this, &FileCommands::followRename);
    // Queued, so that the disk does not hold up the results.
    connect(
        &workbench_, &Workbench::runningChanged, this,
        [this](bool isRunning) {
            if (!isRunning)
                rememberLaunch();
        },
        Qt::QueuedConnection);
}

void FileCommands::open(const std::string& path)
{
    const std::string folder =
        QFileInfo(toQt(path)).isDir() ? path : QFileInfo(toQt(path)).path().toStdString();
    if (const QFileInfo index(toQt(captureIndexPath(folder)));
        index.exists() && (folder == path || index == QFileInfo(toQt(path))))
        return emit captureOpened(toQt(folder));
    try {
        if (isLaunchFileName(path))
            openLaunch(canonicalPath(path));
        else
            openSource(canonicalPath(path));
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
    if (path != document_.launch().source &&
        (!isHeaderName(path) || document_.launch().source.empty()))
        activate(launchFor(path));
}

void FileCommands::openLaunch(const std::string& path)
{
    LoadedLaunch loaded = readLaunchFile(path);
    loaded.launch.source = canonicalPath(loaded.launch.source);
    tabs_.open(loaded.launch.source);
    if (loaded.launch.source == document_.launch().source && !mayDiscardLaunch())
        return;
    activate({std::move(loaded.launch), path, false, os::fileStamp(path)});
    if (!loaded.warnings.empty())
        workbench_.showFindings(std::move(loaded.warnings));
}

void FileCommands::askAndOpen()
{
    const QString folder = QFileInfo(toQt(document_.launch().source)).path();
    for (const QString& path :
         QFileDialog::getOpenFileNames(&window_, tr("Open"), folder,
                                       tr("Kernels and launches (*.cl *.h *.toml);;All files (*)")))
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
        activate(
            {{.source = tabs_.openUnsaved(name.toStdString(), text.readAll().toStdString()).path(),
              .followsSource = true}});
}

void FileCommands::openEmpty()
{
    activate({{.source = tabs_.openUnsaved("untitled", "").path(), .followsSource = true}});
}

void FileCommands::restore(const KeptProfile& profile)
{
    try {
        Launch old = profile.launch();
        old.source = canonicalPath(old.source);
        for (const auto& [path, text] : profile.sources) {
            const bool wasOpen =
                std::ranges::any_of(tabs_.editors(), [&path = path](const SourceEditor* editor) {
                    return editor->path() == path;
                });
            SourceEditor& editor = tabs_.openEvenIfMissing(path);
            const std::string own =
                replaceAll(text, "\n",
                           editor.eolMode() == QsciScintilla::EolUnix
                               ? "\n"
                               : (editor.eolMode() == QsciScintilla::EolWindows ? "\r\n" : "\r"));
            if (own != editor.utf8())
                editor.replaceText(own);
            else if (!wasOpen)
                tabs_.closeTab(tabs_.indexOf(&editor));
        }
        tabs_.openEvenIfMissing(old.source);
        document_.edit([&](Launch& launch) { launch = old; });
    } catch (const Refusal& refusal) {
        showProblem(&window_, tr("Not restored"), refusal.what());
    }
}

void FileCommands::activate(LaunchDocument::Contents contents)
{
    if (!document_.launch().source.empty())
        waiting_[document_.launch().source] = document_.contents();
    waiting_.erase(contents.launch.source);
    document_.setContents(std::move(contents));
    emit launchSwitched();
}

/// A file that was opened to show a finding has no launch, and leaves the one that includes it.
void FileCommands::followTab()
{
    const SourceEditor* editor = tabs_.current();
    if (editor != nullptr && waiting_.contains(editor->path()))
        activate(waiting_[editor->path()]);
}

void FileCommands::followRename(const std::string& from, const std::string& to)
{
    waiting_.erase(from);
    if (document_.launch().source == from)
        document_.edit([&](Launch& launch) { launch.source = to; });
}

void FileCommands::rememberLaunch()
{
    const Launch& launch = document_.launch();
    const std::string file = lastLaunchFile(launch.source);
    const std::string text = launchFileText(launch, file);
    if (!QFileInfo::exists(toQt(launch.source)) || file + text == lastRemembered_)
        return;
    lastRemembered_ = file + text;
    try {
        QDir().mkpath(QFileInfo(toQt(file)).path());
        writeLaunchFile(launch, file);
    } catch (const Refusal& refusal) {
        qWarning("The launch will not be remembered. %s", refusal.what());
    }
}

bool FileCommands::saveLaunch(bool asksForName)
{
    std::string file = document_.contents().file;
    if (document_.launch().source.empty())
        return false;
    for (SourceEditor* editor : tabs_.editors())
        if (editor->path() == document_.launch().source && !editor->isOnDisk() &&
            !tabs_.save(*editor))
            return false;
    if (!asksForName && isChangedOnDisk(document_.contents())) {
        QMessageBox question(QMessageBox::Warning, tr("Changed elsewhere"),
                             tr("Another window or program has changed %1.").arg(toQt(file)),
                             QMessageBox::Cancel, &window_);
        question.setTextFormat(Qt::PlainText);
        const QAbstractButton* elsewhere =
            question.addButton(tr("Save as…"), QMessageBox::AcceptRole);
        question.addButton(tr("Overwrite"), QMessageBox::DestructiveRole);
        if (question.exec() == QMessageBox::Cancel)
            return false;
        asksForName = question.clickedButton() == elsewhere;
    }
    if (asksForName || file.empty()) {
        const std::string offered =
            file.empty() ? fs::path(document_.launch().source).replace_extension(".toml").string()
                         : file;
        file = QFileDialog::getSaveFileName(&window_, tr("Save launch"), toQt(offered),
                                            tr("Launch files (*.toml)"))
                   .toStdString();
    }
    if (file.empty())
        return false;
    try {
        document_.saveAs(isLaunchFileName(file) ? file : file + ".toml");
        return true;
    } catch (const Refusal& refusal) {
        showProblem(&window_, tr("Not saved"), refusal.what());
        return false;
    }
}

void FileCommands::saveBuffer(const std::string& name, const SharedArray& array)
{
    const QString offered =
        QFileInfo(toQt(document_.launch().source)).dir().filePath(toQt(name) + ".npy");
    const QString file = QFileDialog::getSaveFileName(&window_, tr("Save buffer"), offered,
                                                      tr("Data (*.npy *.csv *.png *.bin)"));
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
        (old != all.end() ? *old : all.emplace_back()).values = {name, "@" + file};
    });
    saveLaunch(false);
}

QStringList FileCommands::openFiles() const
{
    QStringList files;
    const auto add = [&](const SourceEditor* editor) {
        if (editor == nullptr || !editor->isOnDisk())
            return;
        const auto waiting = waiting_.find(editor->path());
        const bool isActive = editor->path() == document_.launch().source;
        const std::string launch = isActive
                                       ? document_.contents().file
                                       : (waiting != waiting_.end() ? waiting->second.file : "");
        files << toQt(launch.empty() ? editor->path() : launch);
    };
    std::ranges::for_each(tabs_.editors(), add);
    add(tabs_.current());
    return files;
}

bool FileCommands::mayDiscardLaunch()
{
    const LaunchDocument::Contents& contents = document_.contents();
    return contents.file.empty() || !contents.isModified ||
           askToSave(&window_, contents.file, [this] { return saveLaunch(false); });
}

bool FileCommands::mayQuit()
{
    if (!std::ranges::all_of(tabs_.editors(),
                             [this](SourceEditor* editor) { return tabs_.mayDiscard(*editor); }))
        return false;
    std::vector<LaunchDocument::Contents> launches{document_.contents()};
    for (const auto& [source, contents] : waiting_)
        launches.push_back(contents);
    return std::ranges::all_of(launches, [this](const LaunchDocument::Contents& contents) {
        if (!contents.isModified)
            return true;
        if (contents.launch.source != document_.launch().source)
            activate(contents);
        if (contents.file.empty())
            rememberLaunch();
        return mayDiscardLaunch();
    });
}

} // namespace clyde::ui
