#pragma once

#include "tasks/looks.h"
#include "ui/jobs/session_thread.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QScrollArea;
class QSpinBox;
class QTableView;

namespace clyde::ui {

class RangeCanvas;

/// One expression's value in every work-item: a table, a heat map and a histogram.
class ProbePanel : public QWidget {
    Q_OBJECT

public:
    ProbePanel();

    void probe(const Location& line, const QString& expression);
    /// Shows its probe, or why there is none if one was asked for.
    void showReport(const SharedReport& report);

signals:
    void asked(const clyde::Questions& questions);

private:
    void ask();
    void showLane();

    Location line_;
    bool isWaiting_ = false;
    std::shared_ptr<const ProbedValues> values_;
    QLineEdit* expression_;
    QLabel* place_;
    QComboBox* visit_;
    QSpinBox* lane_;
    QSpinBox* slice_;
    QLabel* message_;
    QTableView* table_;
    RangeCanvas* canvas_;
    QScrollArea* histogram_;
};

} // namespace clyde::ui
