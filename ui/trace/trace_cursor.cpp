#include "ui/trace/trace_cursor.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/theme.h"

namespace clyde::ui {

TraceCursor::TraceCursor(EditorTabs& tabs) : tabs_(tabs) {}

const Trace* TraceCursor::trace() const
{
    return traces_.empty() || traces_[0]->size() == 0 ? nullptr : traces_[0].get();
}

const Trace* TraceCursor::other() const
{
    return traces_.size() > 1 ? traces_[1].get() : nullptr;
}

void TraceCursor::showReport(const SharedReport& report)
{
    if (report->answers.traces.empty())
        return;
    traces_ = report->answers.traces;
    names_.clear();
    for (const auto& [file, text] : report->program.sources)
        names_[canonicalPath(file)] = file;
    step_ = 0;
    emit traceChanged();
    const std::optional<std::size_t> parting =
        other() != nullptr ? traces_[0]->partingFrom(*other()) : std::nullopt;
    goTo(parting > 0U ? *parting - 1 : report->answers.traceStart);
}

void TraceCursor::forget()
{
    if (std::exchange(traces_, {}).empty())
        return;
    for (SourceEditor* editor : tabs_.editors())
        editor->showExecution(0, {});
    emit traceChanged();
}

void TraceCursor::goTo(std::size_t step)
{
    if (trace() == nullptr)
        return;
    step_ = std::min(step, trace()->size() - 1);
    showLine(trace()->pointOf(step_).where);
    emit moved();
}

void TraceCursor::showLine(const Location& where)
{
    try {
        if (!where.file.empty())
            tabs_.open(where.file);
    } catch (const Refusal&) {
        // A built-in header has no file; the panel still shows the step.
    }
    for (SourceEditor* editor : tabs_.editors())
        if (const auto name = names_.find(editor->path()); name != names_.end())
            editor->showExecution(
                name->second == where.file ? where.line : 0,
                [this, file = name->second](unsigned line) { return valuesOn(file, line); });
}

void TraceCursor::move(Move how, int direction)
{
    if (trace() == nullptr)
        return;
    const unsigned depth = trace()->depthOf(step_);
    std::optional<std::size_t> next;
    if (how == Move::Into || how == Move::Over || (how == Move::Out && depth > 0))
        next = trace()->nextAtDepth(step_, direction,
                                    how == Move::Into ? UINT_MAX
                                                      : (how == Move::Over ? depth : depth - 1));
    for (const SourceEditor* editor :
         how == Move::ToBreakpoint ? tabs_.editors() : std::vector<SourceEditor*>())
        for (const unsigned line : editor->breakpoints())
            if (const auto stop =
                    trace()->nextOnLine(step_, direction, names_[editor->path()], line);
                stop && (!next || (*stop < *next) == (direction > 0)))
                next = stop;
    goTo(next.value_or(direction > 0 ? SIZE_MAX : 0));
}

/// What the line assigned when it last ran, with the other statements that ran on it just before.
QString TraceCursor::valuesOn(const std::string& file, unsigned line) const
{
    const std::optional<std::size_t> last =
        trace() != nullptr ? trace()->nextOnLine(step_ + 1, -1, file, line) : std::nullopt;
    QStringList parts;
    std::set<const TracePoint*> seen;
    for (std::size_t step = last.value_or(SIZE_MAX);
         step != SIZE_MAX && trace()->pointOf(step).where.line == line &&
         seen.insert(&trace()->pointOf(step)).second;
         --step) {
        QStringList own;
        for (const TracedValue& value : trace()->assignedBy(step))
            own << toQt(value.name + " = " + value.text);
        parts = own + parts;
    }
    return parts.join(", ");
}

} // namespace clyde::ui
