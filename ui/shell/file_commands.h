#pragma once

#include "data/stores/profile_history.h"
#include "ui/launch/launch_document.h"

#include <QObject>

namespace clyde::ui {

class EditorTabs;
class Workbench;

/// Opens and saves kernels, launches and buffers, and keeps each open kernel file's launch.
class FileCommands : public QObject {
    Q_OBJECT
public:
    FileCommands(QWidget& window, EditorTabs& tabs, Workbench& workbench);

    /// A kernel file, a header, a launch file or a capture. Runs nothing and writes nothing.
    void open(const std::string& path);
    void askAndOpen();
    void openExample(const QString& name);
    void openEmpty();

    /// Puts the sources and the launch of a profile back, as unsaved changes.
    void restore(const KeptProfile& profile);
    bool saveLaunch(bool asksForName);
    void saveBuffer(const std::string& name, const SharedArray& array);
    void keepAsExpected(const std::string& name, const SharedArray& array);
    /// For each open file, its launch file if it has one, and else itself; the current one last.
    QStringList openFiles() const;

    /// Asks about each unsaved change.
    bool mayQuit();

signals:
    /// The window has turned to another kernel file's launch.
    void launchSwitched();
    void captureOpened(const QString& folder);
    void opened(const std::string& path);

private:
    void openSource(const std::string& path);
    void openLaunch(const std::string& path);
    void activate(LaunchDocument::Contents contents);
    void followTab();
    void followRename(const std::string& from, const std::string& to);
    void rememberLaunch();
    bool mayDiscardLaunch();

    QWidget& window_;
    EditorTabs& tabs_;
    Workbench& workbench_;
    LaunchDocument& document_;
    /// The launches of the other open kernel files, by their source.
    std::map<std::string, LaunchDocument::Contents> waiting_;
    std::string lastRemembered_;
};

} // namespace clyde::ui
