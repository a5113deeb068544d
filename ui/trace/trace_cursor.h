#pragma once

#include "checks/trace/trace.h"
#include "ui/jobs/session_thread.h"

namespace clyde::ui {

class EditorArea;
class SourceEditor;

/// A place in a trace, and the ways to move it. It shows the place in the editors, and that of a
/// second work-item in the second view.
class TraceCursor : public QObject {
    Q_OBJECT

public:
    enum class Move { Into, Over, Out, ToBreakpoint };
    /// Where the next trace opens.
    enum class Opening { AsAsked, AtSamePlace, AtBreakpoint };

    /// One work-item, and where it stands.
    struct Side {
        std::shared_ptr<const Trace> trace;
        std::size_t step = 0;
    };

    explicit TraceCursor(EditorArea& area);

    void expect(Opening opening) { opening_ = opening; }
    /// Takes only a report that has a trace.
    void showReport(const SharedReport& report);
    void forget();

    /// None, one, or two side by side. Each has steps.
    const std::vector<Side>& sides() const { return sides_; }
    /// The two of a race move apart; two that are compared move together.
    bool isRace() const { return isRace_; }
    std::size_t activeSide() const { return active_; }
    void activate(std::size_t side);
    /// The active side's; null if there is none.
    const Trace* trace() const { return sides_.empty() ? nullptr : sides_[active_].trace.get(); }
    std::size_t step() const { return sides_.at(active_).step; }

    void goTo(std::size_t step);
    /// A `direction` of -1 goes back. With nowhere to stop, it goes to the end.
    void move(Move how, int direction);
    /// In the active side's view.
    void showLine(const Location& where);

signals:
    void traceChanged();
    void moved();

private:
    std::optional<std::size_t> nextBreakpoint(std::size_t from, int direction) const;
    void showSide(std::size_t side, const Location& where);
    void mark(SourceEditor& view, std::size_t side, const Location& where) const;

    EditorArea& area_;
    std::vector<Side> sides_;
    std::size_t active_ = 0;
    bool isRace_ = false;
    Opening opening_ = Opening::AsAsked;
    /// The trace's name for each editor's file.
    std::map<std::string, std::string> names_;
};

/// "Work-item 3, 4".
QString workItemOf(const Trace& trace);

} // namespace clyde::ui
