#pragma once

#include "ui/capture/program_form.h"

#include <QDialog>
#include <QTemporaryDir>

class QLabel;
class QPushButton;

namespace clyde::ui {

class ElidedLabel;
class LineView;
class TimelineView;
class TimesList;

/// Runs a program under `clyde profile`, and shows its timeline and where its time goes.
class TimelineDialog : public QDialog {
    Q_OBJECT
public:
    explicit TimelineDialog(QWidget* parent);
    ~TimelineDialog() override;

signals:
    void captureAsked(const ProgramForm& form, const QString& kernel, qint64 number);

private:
    QWidget* makeTimelinePane();
    void startOrStop();
    void finish();
    void showChosen();
    void showLongestOf(const QString& kernel);
    void showHostLine(const QString& file, unsigned line);
    void captureChosen();

    ProgramForm* form_;
    QPushButton* start_;
    QPushButton* capture_;
    QLabel* status_;
    TimelineView* view_;
    ElidedLabel* chosen_;
    TimesList* times_;
    LineView* host_;
    QTemporaryDir folder_;
    /// Reads the timeline, which may be long.
    std::unique_ptr<QThread> reading_;
};

} // namespace clyde::ui
