#pragma once

#include "ui/project/project.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace clyde::ui {

/// The project's files, as a tree.
class FilesPanel : public QWidget {
    Q_OBJECT

public:
    explicit FilesPanel(const Project& project);
    void showCurrent(const std::string& path);

signals:
    void fileChosen(const std::string& path);
    void folderWanted();

private:
    void refresh();

    const Project& project_;
    std::vector<ListedFile> shown_;
    std::string current_;
    QLabel* folder_;
    QTreeWidget* tree_;
    QLabel* hint_;
};

} // namespace clyde::ui
