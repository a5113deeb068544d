#pragma once

#include "checks/trace/trace.h"
#include "ui/jobs/session_thread.h"

namespace clyde::ui {

class EditorTabs;

/// A place in a trace, and the ways to move it. It shows the place in the editors.
class TraceCursor : public QObject {
    Q_OBJECT

public:
    enum class Move { Into, Over, Out, ToBreakpoint };

    explicit TraceCursor(EditorTabs& tabs);

    /// Takes only a report that has a trace.
    void showReport(const SharedReport& report);
    void forget();

    /// Null if there is none, or it has no steps.
    const Trace* trace() const;
    /// That of the work-item beside it, if there is one.
    const Trace* other() const;
    std::size_t step() const { return step_; }
    void goTo(std::size_t step);
    /// A `direction` of -1 goes back. With nowhere to stop, it goes to the end.
    void move(Move how, int direction);
    void showLine(const Location& where);

signals:
    void traceChanged();
    void moved();

private:
    QString valuesOn(const std::string& file, unsigned line) const;

    EditorTabs& tabs_;
    std::vector<std::shared_ptr<const Trace>> traces_;
    /// The trace's name for each editor's file.
    std::map<std::string, std::string> names_;
    std::size_t step_ = 0;
};

} // namespace clyde::ui
