#pragma once

#include "tasks/looks.h"
#include "ui/trace/trace_cursor.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QSlider;
class QSpinBox;
class QTreeWidget;

namespace clyde::ui {

/// Asks for a trace, and shows its call stack and variables; also the writers of an element.
class TracePanel : public QWidget {
    Q_OBJECT

public:
    /// Adds the commands that step to `menu`.
    TracePanel(TraceCursor& cursor, QMenu& menu);

    /// Of the work-items in the fields. `around` may have no line.
    void requestTrace(std::optional<unsigned> step, const Location& around);
    /// Opens the trace of a sample where it came about.
    void follow(const Finding& finding, const Sample& sample);
    void setItem(const Size3& item);
    /// Takes only a report that has writers.
    void showWriters(const SharedReport& report);

signals:
    void asked(const clyde::Questions& questions);

private:
    QLayout* makeBar(QMenu& menu);
    void showTrace();
    void showStep();
    void showVariables();

    TraceCursor& cursor_;
    QLineEdit* item_;
    QLineEdit* otherItem_;
    QSlider* slider_;
    QSpinBox* turn_;
    QLabel* message_;
    QTreeWidget* writers_;
    QTreeWidget* stack_;
    QTreeWidget* variables_;
    std::vector<std::pair<Finding, Sample>> writerRows_;
    /// The first step at which the other work-item is elsewhere; 0 if there is none.
    std::size_t parting_ = 0;
};

} // namespace clyde::ui
