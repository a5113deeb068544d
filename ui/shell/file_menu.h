#pragma once

#include <QMenu>

namespace clyde::ui {

class EditorTabs;
class FileCommands;

/// Also keeps the list of recent files.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    FileMenu(QWidget& window, EditorTabs& tabs, FileCommands& files);

    /// Open and Save, for the toolbar.
    QList<QAction*> mainActions() const { return mainActions_; }
    static QStringList recentFiles();

private:
    void addRecentFiles(FileCommands& files);
    void addCapture(QWidget& window, FileCommands& files);

    QList<QAction*> mainActions_;
};

} // namespace clyde::ui
