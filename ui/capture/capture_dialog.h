#pragma once

#include <QDialog>
#include <functional>

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace clyde::ui {

class ProgramForm;

/// Runs a program under `clyde capture`, and lists its launches to open.
class CaptureDialog : public QDialog {
    Q_OBJECT
public:
    explicit CaptureDialog(QWidget* parent);

    /// Lists an earlier capture.
    void showCapture(const QString& folder);
    /// Captures one launch of the program in `form`, and opens it.
    void captureLaunch(const ProgramForm& form, const QString& kernel, qint64 number,
                       std::function<void()> afterOpening = {});

signals:
    void launchChosen(const std::string& path);

private:
    void startOrStop();
    void finish();

    ProgramForm* form_;
    QLineEdit* folder_;
    QLineEdit* kernels_;
    QLineEdit* launches_;
    QLineEdit* sizeLimit_;
    QPushButton* start_;
    QPushButton* open_;
    QLabel* status_;
    QTreeWidget* list_;
    /// Of the capture in progress; empty if it was refused for holding one already.
    QString target_;
    bool opensAtEnd_ = false;
    std::function<void()> afterOpening_;
};

} // namespace clyde::ui
