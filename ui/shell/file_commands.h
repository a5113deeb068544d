#pragma once

#include "data/stores/profile_history.h"
#include "ui/launch/launch_book.h"

#include <QObject>

namespace clyde::ui {

class EditorTabs;
class Workbench;

/// Opens and saves folders, kernels, launches and buffers, and asks what must be asked for that.
class FileCommands : public QObject {
    Q_OBJECT
public:
    FileCommands(QWidget& window, EditorTabs& tabs, Workbench& workbench);

    /// A kernel file, a header, a folder or a capture; of a launch file, the source with that
    /// launch. Runs nothing and writes nothing.
    void open(const std::string& path);
    /// The same, but a launch file gets its own tab too.
    void edit(const std::string& path);
    void goTo(const Location& where);
    void askAndOpen();
    void askForFolder();
    void openExample(const QString& name);
    void openEmpty();

    /// Puts the sources and the launch of a profile back, as unsaved changes.
    void restore(const KeptProfile& profile);
    bool saveLaunch(bool asksForName);
    void editLaunch();
    void saveAll();
    void saveBuffer(const std::string& name, const SharedArray& array);
    void keepAsExpected(const std::string& name, const SharedArray& array);
    /// For each open file, its launch file if it has one, and else itself; the current one last.
    QStringList openFiles() const;

    /// Asks about each unsaved change.
    bool mayQuit();

signals:
    void folderOpened(const QString& folder);
    void captureOpened(const QString& folder);
    void opened(const std::string& path);

private:
    void openSource(const std::string& path);
    void openLaunch(const std::string& path);

    QWidget& window_;
    EditorTabs& tabs_;
    Workbench& workbench_;
    LaunchDocument& document_;
    LaunchBook& book_;
};

} // namespace clyde::ui
