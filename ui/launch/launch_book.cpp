#include "ui/launch/launch_book.h"

#include "data/launches/launch_file.h"
#include "os/files.h"
#include "plan/launch_edits.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QFileInfo>
#include <QScopedValueRollback>

namespace clyde::ui {
namespace {

/// All guesses, but built and checked as `other` is.
Launch freshLaunch(const Launch& other, const std::string& kernel)
{
    return {.source = other.source,
            .includes = other.includes,
            .defines = other.defines,
            .options = other.options,
            .steps = {{.kernel = kernel}},
            .checks = other.checks,
            .warningChecks = other.warningChecks,
            .followsSource = true};
}

} // namespace

LaunchBook::LaunchBook(EditorTabs& tabs, LaunchDocument& document)
    : tabs_(tabs), document_(document)
{
    connect(&tabs, &EditorTabs::editorAdded, this, &LaunchBook::watch);
    connect(&tabs, &QTabWidget::currentChanged, this, &LaunchBook::followTab);
    connect(&tabs, &EditorTabs::renamed, this, &LaunchBook::followRename);
    connect(&document, &LaunchDocument::editedInPanel, this, &LaunchBook::writeText);
    connect(&document, &LaunchDocument::planned, this, &LaunchBook::followKernels);
}

LaunchBook::Shelf& LaunchBook::shelfOf(const std::string& source)
{
    const auto [entry, isNew] = shelves_.try_emplace(source);
    Shelf& shelf = entry->second;
    if (!isNew)
        return shelf;
    addKnownFiles(launchFilesBeside(source));
    RememberedLaunches remembered = recallLaunches(source);
    shelf.unnamed = std::move(remembered.launches);
    LaunchName& first = shelf.last[""] = {.kernel = remembered.newest};
    QDateTime newest = remembered.time;
    for (const LaunchSummary& summary : filesOf(source))
        if (const QDateTime time = QFileInfo(toQt(summary.file)).lastModified();
            !newest.isValid() || time > newest)
            std::tie(first, newest) = std::pair(LaunchName{summary.file}, time);
    const std::string namesake = std::filesystem::path(source).replace_extension(".toml");
    if (!first.file.empty() && files_.contains(namesake) && files_[namesake].source == source)
        first.file = namesake;
    return shelf;
}

void LaunchBook::addKnownFiles(const std::vector<LaunchSummary>& files)
{
    for (const LaunchSummary& summary : files)
        if (tabs_.find(summary.file) == nullptr)
            files_[summary.file] = summary;
    emit namesChanged();
}

std::vector<LaunchSummary> LaunchBook::filesOf(const std::string& source) const
{
    std::vector<LaunchSummary> own;
    for (const auto& [file, summary] : files_)
        if (summary.source == source && QFileInfo::exists(toQt(file)))
            own.push_back(summary);
    return own;
}

std::vector<LaunchName> LaunchBook::names() const
{
    const std::string& source = document_.launch().source;
    std::vector<LaunchName> all;
    for (const LaunchSummary& summary : filesOf(source))
        all.push_back({summary.file});
    if (const auto shelf = shelves_.find(source); shelf != shelves_.end())
        for (const auto& [kernel, launch] : shelf->second.unnamed)
            if (document_.kernelNamed(kernel) != nullptr)
                all.push_back({.kernel = kernel});
    if (std::ranges::count(all, current()) == 0)
        all.push_back(current());
    return all;
}

LaunchName LaunchBook::current() const
{
    const auto& [launch, file, problem] = document_.contents();
    return {file, file.empty() && !launch.steps.empty() ? launch.steps[0].kernel : ""};
}

std::string LaunchBook::launchFileOf(const std::string& source) const
{
    if (source == document_.launch().source)
        return document_.contents().file;
    const auto shelf = shelves_.find(source);
    return shelf != shelves_.end() ? shelf->second.last.at("").file : "";
}

SourceEditor* LaunchBook::editor() const
{
    return tabs_.find(document_.contents().file);
}

void LaunchBook::openSource(const std::string& source)
{
    if (source == document_.launch().source)
        return;
    const LaunchName last = shelfOf(source).last[""];
    if (!last.file.empty() && (tabs_.find(last.file) != nullptr || summariseLaunchFile(last.file)))
        return openLaunchFile(last.file);
    showUnnamed(source, last.kernel);
}

void LaunchBook::openLaunchFile(const std::string& file)
{
    SourceEditor& held = tabs_.hold(file);
    if (&held != editor())
        show(read(held));
}

void LaunchBook::showUnnamed(const std::string& source, const std::string& kernel)
{
    leave();
    const auto& unnamed = shelfOf(source).unnamed;
    if (const auto known = unnamed.find(kernel); known != unnamed.end())
        return show({known->second});
    show({freshLaunch(source == document_.launch().source ? document_.launch()
                                                          : Launch{.source = source},
                      kernel)});
}

void LaunchBook::turnTo(const LaunchName& name)
{
    if (name == current())
        return;
    if (name.file.empty())
        return showUnnamed(std::string(document_.launch().source), name.kernel);
    try {
        openLaunchFile(name.file);
    } catch (const Refusal& refusal) {
        showProblem(&tabs_, tr("Open"), refusal.what());
    }
}

std::optional<LaunchName> LaunchBook::ownLaunchOf(const std::string& kernel)
{
    const Shelf& shelf = shelfOf(document_.launch().source);
    std::vector<LaunchName> own;
    if (shelf.unnamed.contains(kernel))
        own.push_back({.kernel = kernel});
    for (const LaunchSummary& summary : filesOf(document_.launch().source))
        if (std::ranges::count(summary.kernels, kernel) > 0)
            own.push_back({summary.file});
    if (const auto last = shelf.last.find(kernel);
        last != shelf.last.end() && std::ranges::count(own, last->second) > 0)
        return last->second;
    return own.empty() ? std::nullopt : std::optional(own[0]);
}

void LaunchBook::chooseKernel(const std::string& kernel)
{
    const std::vector<Step>& steps = document_.launch().steps;
    if (const auto step = std::ranges::find(steps, kernel, &Step::kernel); step == steps.end())
        turnTo(ownLaunchOf(kernel).value_or(LaunchName{.kernel = kernel}));
    else if (document_.step().kernel != kernel)
        document_.selectStep(static_cast<std::size_t>(step - steps.begin()));
}

void LaunchBook::startAfresh()
{
    show({freshLaunch(document_.launch(), document_.step().kernel)});
}

void LaunchBook::leave()
{
    const Launch& launch = document_.contents().launch;
    if (launch.source.empty())
        return;
    Shelf& shelf = shelfOf(launch.source);
    const std::string kernel = launch.steps.empty() ? "" : launch.steps[0].kernel;
    shelf.last[""] = shelf.last[kernel] = current();
    if (!document_.contents().file.empty())
        return;
    shelf.unnamed[kernel] = launch;
    const std::string text = launchFileText(launch, launch.source) + launch.source;
    if (kernel.empty() || !QFileInfo::exists(toQt(launch.source)) ||
        std::exchange(lastRemembered_, text) == text)
        return;
    try {
        rememberLaunch(launch);
    } catch (const Refusal& refusal) {
        qWarning("The launch will not be remembered. %s", refusal.what());
    }
}

void LaunchBook::show(LaunchDocument::Contents contents)
{
    emit aboutToTurn();
    leave();
    displaced_.reset();
    document_.setContents(std::move(contents));
    emit turned();
    emit namesChanged();
}

void LaunchBook::settle()
{
    // A parameter that has left the source has left the panel, and so leaves the file too.
    const LaunchDocument::Contents& contents = document_.contents();
    if (!contents.file.empty() && !contents.problem && contents.launch.followsSource &&
        !contents.launch.steps.empty() &&
        launchFileText(contents.launch, contents.file) !=
            launchFileText(document_.launch(), contents.file))
        writeText();
    leave();
}

LaunchDocument::Contents LaunchBook::read(SourceEditor& editor)
{
    editor.showRemarks({});
    try {
        LoadedLaunch loaded = parseLaunch(editor.utf8(), editor.path());
        loaded.launch.source = canonicalPath(loaded.launch.source);
        files_[editor.path()] = summaryOf(loaded.launch, editor.path());
        std::vector<MarkedView::Remark> remarks;
        remarks.reserve(loaded.warnings.size());
        for (const Finding& warning : loaded.warnings)
            remarks.push_back(
                {std::max(warning.where.line, 1U), warning.severity, {warning.message}});
        editor.showRemarks(remarks);
        return {std::move(loaded.launch), editor.path()};
    } catch (const Refusal& refusal) {
        editor.showRemarks(
            {{std::max(refusal.finding.where.line, 1U), Severity::Error, {refusal.what()}}});
        return {&editor == this->editor() ? document_.contents().launch : Launch(), editor.path(),
                refusal.finding};
    }
}

void LaunchBook::watch(SourceEditor& editor)
{
    if (!editor.isLaunch())
        return;
    connect(&editor, &QsciScintilla::modificationChanged, this, &LaunchBook::namesChanged);
    // Scintilla is in the middle of a change when it tells of it.
    auto* pause = new QTimer(&editor);
    pause->setSingleShot(true);
    pause->setObjectName("reading");
    connect(&editor, &QsciScintilla::textChanged, this, [this, pause] {
        if (!isWriting_)
            pause->start(150);
    });
    connect(pause, &QTimer::timeout, this, [this, &editor] { readText(editor); });
}

void LaunchBook::readText(SourceEditor& editor)
{
    LaunchDocument::Contents contents = read(editor);
    if (&editor == this->editor())
        document_.takeText(std::move(contents));
}

void LaunchBook::catchUp()
{
    tabs_.followDisk();
    for (SourceEditor* held : tabs_.editors()) {
        if (auto* pause = held->findChild<QTimer*>("reading");
            pause != nullptr && pause->isActive()) {
            pause->stop();
            readText(*held);
        }
    }
}

void LaunchBook::writeText()
{
    displaced_.reset();
    SourceEditor* held = editor();
    if (held == nullptr)
        return emit namesChanged();
    const QScopedValueRollback guard(isWriting_, true);
    held->replaceLines(launchFileText(document_.launch(), held->path()));
    // Read back, so that a finding about the launch names its line in the new text.
    if (LaunchDocument::Contents contents = read(*held); !contents.problem) {
        contents.launch.followsSource = document_.contents().launch.followsSource;
        document_.restate(std::move(contents));
    }
}

void LaunchBook::followKernels()
{
    const LaunchDocument::Contents own = document_.contents();
    const std::string was = own.launch.steps.empty() ? "" : own.launch.steps[0].kernel;
    const std::string kernel = document_.launch().steps[0].kernel;
    if (displaced_ && document_.kernelNamed(displaced_->kernel) != nullptr)
        return turnTo({displaced_->file, displaced_->file.empty() ? displaced_->kernel : ""});
    if (own.launch.steps.size() > 1 || was == kernel || (was.empty() && !own.file.empty()))
        return emit namesChanged();
    const std::optional<LaunchName> waiting = displaced_ ? displaced_ : LaunchName{own.file, was};
    if (const std::optional<LaunchName> known = was.empty() ? std::nullopt : ownLaunchOf(kernel)) {
        turnTo(*known);
    } else {
        leave();
        shelfOf(own.launch.source).unnamed.erase("");
        document_.restate({document_.launch()});
        emit namesChanged();
    }
    displaced_ = waiting->kernel.empty() ? std::nullopt : waiting;
}

/// A file that the source includes, and that may be open to show a finding, leaves the launch as it
/// is.
void LaunchBook::followTab()
{
    const SourceEditor* shown = tabs_.current();
    if (shown != nullptr && shown->isLaunch())
        openLaunchFile(shown->path());
    else if (shown != nullptr && shelves_.contains(shown->path()) &&
             std::ranges::none_of(document_.plan().program.sources, [&](const auto& file) {
                 return canonicalPath(file.first) == shown->path();
             }))
        openSource(shown->path());
}

void LaunchBook::followRename(const std::string& from, const std::string& to)
{
    LaunchDocument::Contents contents = document_.contents();
    if (contents.file == from) {
        // Its paths are relative to the folder that it has left.
        contents.file = to;
        document_.restate(contents);
        writeText();
        tabs_.save(*editor());
    } else if (contents.launch.source == from) {
        leave();
        Shelf shelf{shelfOf(from).unnamed, {{"", {}}}};
        for (auto& [kernel, launch] : shelf.unnamed)
            launch.source = to;
        shelves_[to] = std::move(shelf);
        contents.launch.source = to;
        document_.takeText({contents.launch});
    }
    emit namesChanged();
}

void LaunchBook::saveAs(const std::string& file)
{
    const LaunchName old = current();
    const Launch launch = withGuesses(document_.launch(), document_.plan());
    SourceEditor* oldEditor = editor();
    const QScopedValueRollback guard(isWriting_, true);
    writeLaunchFile(launch, file);
    SourceEditor& held = tabs_.hold(file);
    held.load();
    // As in any editor, the changes go to the new file, and the old one stays as it was saved.
    if (oldEditor != nullptr && oldEditor != &held && oldEditor->isModified())
        EditorTabs::revert(*oldEditor);
    if (old.file.empty()) {
        shelfOf(launch.source).unnamed.erase(old.kernel);
        forgetLaunch(launch.source, old.kernel);
        lastRemembered_.clear();
    }
    document_.restate(read(held));
    emit namesChanged();
}

} // namespace clyde::ui
