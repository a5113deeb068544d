#pragma once

#include "model/finding.h"
#include "ui/capture/program_form.h"

#include <QDialog>
#include <QTemporaryDir>

class QJsonObject;
class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace clyde::ui {

class LineView;

/// Runs a program under `clyde check`, and lists its findings as they arrive, each with the
/// kernel's line and the host's.
class CheckDialog : public QDialog {
    Q_OBJECT
public:
    explicit CheckDialog(QWidget* parent);

signals:
    void placeChosen(const Location& where);
    void captureAsked(const ProgramForm& form, const QString& kernel, qint64 number);

private:
    struct Row {
        Finding finding;
        /// The launch's sizes and arguments.
        QString launch;
    };

    QWidget* makeFindingsPane();
    void startOrStop();
    void takeArrivals();
    void finish();
    void addRow(const QJsonObject& json, const QJsonObject& step);
    const Row* currentRow() const;
    void showCurrent();

    ProgramForm* form_;
    QLineEdit* checks_;
    QLineEdit* sourceRoot_;
    QPushButton* start_;
    QPushButton* edit_;
    QPushButton* capture_;
    QLabel* status_;
    QTreeWidget* list_;
    QLabel* advice_;
    LineView* kernel_;
    LineView* host_;
    QTimer* poll_;
    QTemporaryDir arrivals_;
    qint64 arrivalsRead_ = 0;
    std::vector<Row> rows_;
};

} // namespace clyde::ui
