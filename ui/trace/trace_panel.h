#pragma once

#include "tasks/looks.h"
#include "ui/trace/trace_cursor.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;
class QSpinBox;
class QTreeWidget;

namespace clyde::ui {

class StepView;

/// The debugger: asks for a trace and steps through it. It also lists the writers of an element.
class TracePanel : public QWidget {
    Q_OBJECT

public:
    explicit TracePanel(TraceCursor& cursor);

    /// The first starts a trace, or goes on to a breakpoint. A null one parts them into groups.
    QList<QAction*> commands() const { return commands_; }

    /// Of the work-items in the fields. `around` may have no line.
    void requestTrace(std::optional<unsigned> step, const Location& around);
    /// Opens the trace of a sample where it came about, and that of a race's other work-item.
    void follow(const Finding& finding, const Sample& sample);
    void setItem(const Size3& item);
    /// Takes only a report that has writers, and follows the last of them.
    void showWriters(const SharedReport& report);

signals:
    void asked(const clyde::Questions& questions);
    void ended();

private:
    QLayout* makeBar();
    QAction* addCommand(const char* name, const QString& title, const char* keys,
                        const std::function<void()>& command);
    void ask(Questions questions);
    void switchItem();
    void showTrace();
    void showStep();

    TraceCursor& cursor_;
    QList<QAction*> commands_;
    QLineEdit* item_;
    QLineEdit* otherItem_;
    QComboBox* side_;
    QSlider* slider_;
    QSpinBox* turn_;
    QLabel* message_;
    QLabel* hint_;
    QTreeWidget* writers_;
    StepView* step_;
    std::vector<std::pair<Finding, Sample>> writerRows_;
};

} // namespace clyde::ui
