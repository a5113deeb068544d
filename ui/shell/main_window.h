#pragma once

#include <QMainWindow>
#include <memory>

namespace clyde::ui {

class FileCommands;
class RecoveryStore;
class Workbench;
struct Shell;

/// Creates the panels and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no file or folder, it opens those that were open last. The first time, it runs an
    /// example.
    explicit MainWindow(const std::string& path = {});
    ~MainWindow() override;

    Workbench& workbench();
    FileCommands& files();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    std::unique_ptr<Shell> shell_;
    std::unique_ptr<RecoveryStore> recovery_;
    bool isFirstStart_ = false;
};

} // namespace clyde::ui
