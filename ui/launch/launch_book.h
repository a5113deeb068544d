#pragma once

#include "ui/launch/launch_document.h"
#include "ui/launch/launch_store.h"

// A kernel file has any number of launch files, and one launch with no name for each kernel. One
// of them all is in the LaunchDocument.
//
// A launch file has one home, its editor, which may have no tab. What a panel changes is written
// into that text, and what changes the text, be it typing or another program, is read into the
// document. So saving, undo, recovery and the question before quitting are the editor's.
namespace clyde::ui {

class EditorTabs;
class SourceEditor;

class LaunchBook : public QObject {
    Q_OBJECT

public:
    LaunchBook(EditorTabs& tabs, LaunchDocument& document);

    /// Turns to the launch that the kernel file had last.
    void openSource(const std::string& source);
    /// Refuses a file that cannot be read. One with a mistake becomes the document's problem.
    void openLaunchFile(const std::string& file);
    /// Launch files that may lie far from their sources.
    void addKnownFiles(const std::vector<LaunchSummary>& files);

    /// Those of the current source.
    std::vector<LaunchName> names() const;
    LaunchName current() const;
    /// Empty if the source's launch has no name, or it has not been opened.
    std::string launchFileOf(const std::string& source) const;
    /// Null if the launch has no name.
    SourceEditor* editor() const;
    void turnTo(const LaunchName& name);
    /// Goes to a step that runs it, or else to a launch of its own.
    void chooseKernel(const std::string& kernel);
    /// Turns to a launch of the same kernel that is all guesses.
    void startAfresh();

    /// Writes the launch with its guesses, and turns to that file. Refuses with the cause.
    void saveAs(const std::string& file);
    /// Reads at once what has been typed, or saved by another program.
    void catchUp();
    /// Keeps the launch as it ran, or as it is left.
    void settle();

signals:
    void aboutToTurn();
    /// To another launch, whose results are not the last one's.
    void turned();
    /// The names, or whether one is saved.
    void namesChanged();

private:
    /// What belongs to one kernel file.
    struct Shelf {
        std::map<std::string, Launch> unnamed;
        /// For each kernel, and under "" for the source.
        std::map<std::string, LaunchName> last;
    };

    Shelf& shelfOf(const std::string& source);
    std::vector<LaunchSummary> filesOf(const std::string& source) const;
    std::optional<LaunchName> ownLaunchOf(const std::string& kernel);
    void leave();
    void show(LaunchDocument::Contents contents);
    void showUnnamed(const std::string& source, const std::string& kernel);
    LaunchDocument::Contents read(SourceEditor& editor);
    void watch(SourceEditor& editor);
    void readText(SourceEditor& editor);
    void writeText();
    void followKernels();
    void followTab();
    void followRename(const std::string& from, const std::string& to);

    EditorTabs& tabs_;
    LaunchDocument& document_;
    std::map<std::string, Shelf> shelves_;
    std::map<std::string, LaunchSummary> files_;
    /// The launch whose kernel has left the source, perhaps only between a cut and a paste.
    std::optional<LaunchName> displaced_;
    std::string lastRemembered_;
    bool isWriting_ = false;
};

} // namespace clyde::ui
