#pragma once

#include <QDialog>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProcess;
class QPushButton;
class QTreeWidget;

namespace clyde::ui {

/// Runs a program under `clyde capture`, and lists its launches to open.
class CaptureDialog : public QDialog {
    Q_OBJECT
public:
    explicit CaptureDialog(QWidget* parent);
    ~CaptureDialog() override;

    /// Lists an earlier capture.
    void showCapture(const QString& folder);

signals:
    void launchChosen(const std::string& path);

private:
    QLayout* makeForm();
    void startOrStop();
    void finish();

    QLineEdit* command_;
    QLineEdit* workingFolder_;
    QLineEdit* folder_;
    QLineEdit* kernels_;
    QLineEdit* launches_;
    QLineEdit* sizeLimit_;
    QPushButton* start_;
    QLabel* status_;
    QTreeWidget* list_;
    QPlainTextEdit* output_;
    QProcess* process_;
    /// Of the capture in progress; empty if it was refused for holding one already.
    QString target_;
};

} // namespace clyde::ui
