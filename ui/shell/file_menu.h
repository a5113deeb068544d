#pragma once

#include <QMenu>

namespace clyde::ui {

class EditorTabs;
class FileCommands;
class Project;

/// Also keeps the list of recent files.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    FileMenu(QWidget& window, EditorTabs& tabs, FileCommands& files, Project& project);

    /// New, Open and Open a folder.
    QList<QAction*> starts() const { return starts_; }
    static QStringList recentFiles();

signals:
    /// A launch from a program's timeline has been opened.
    void openedForProfile();

private:
    void addRecentFiles(FileCommands& files);
    void addCapture(QWidget& window, FileCommands& files);

    QList<QAction*> starts_;
};

} // namespace clyde::ui
