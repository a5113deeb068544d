#pragma once

#include <QMainWindow>
#include <memory>

namespace clyde::ui {

class Appearance;
class EditorTabs;
class FileCommands;
class FindBar;
class FindingsView;
class RecoveryStore;
class ResultsPanel;
class RangeExplorer;
class BuffersPanel;
class StatusBar;
class WelcomePage;
class Workbench;

/// Creates the panels and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no file, it opens those that were open last; and the first time, the first example.
    explicit MainWindow(const std::string& file = {});
    ~MainWindow() override;

    Workbench& workbench() { return *workbench_; }
    FileCommands& files() { return *files_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addEditors();
    void addMenus();
    void addPanels();
    QDockWidget* addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    void addResultsPanel();
    void addProfilePanels();
    void addDebugPanels();
    /// Adds a command to the View menu that shows `widget`, and gives it the focus.
    void addWayTo(const QString& title, const QKeySequence& keys, QWidget* widget);
    void showWelcome();
    void restore(const std::string& file);

    std::unique_ptr<Appearance> appearance_;
    EditorTabs* tabs_;
    FindBar* findBar_;
    FindingsView* findings_;
    ResultsPanel* results_ = nullptr;
    BuffersPanel* buffers_ = nullptr;
    RangeExplorer* explorer_ = nullptr;
    WelcomePage* welcome_ = nullptr;
    QMenu* viewMenu_ = nullptr;
    QMenu* panelMenu_ = nullptr;
    QMenu* runMenu_ = nullptr;
    std::unique_ptr<Workbench> workbench_;
    std::unique_ptr<FileCommands> files_;
    std::unique_ptr<RecoveryStore> recovery_;
    StatusBar* status_;
};

} // namespace clyde::ui
