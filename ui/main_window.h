#pragma once

#include <QMainWindow>
#include <memory>

namespace clyde::ui {

class EditorTabs;
class FileCommands;
class FindingsView;
class Workbench;

/// Creates the panels and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// With no file, it opens on the first example.
    explicit MainWindow(const std::string& file = {});
    ~MainWindow() override;

    Workbench& workbench() { return *workbench_; }
    FileCommands& files() { return *files_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus();
    void addPanels();
    QDockWidget* addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    QWidget* makeResultsPanel();
    void addStatus();

    EditorTabs* tabs_;
    FindingsView* findings_;
    QMenu* viewMenu_ = nullptr;
    std::unique_ptr<Workbench> workbench_;
    std::unique_ptr<FileCommands> files_;
};

} // namespace clyde::ui
