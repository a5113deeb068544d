#include "ui/trace/trace_cursor.h"

#include "ui/editor/editor_area.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QApplication>

namespace clyde::ui {
namespace {

/// What the line assigned when it last ran, with the other statements that ran on it just before.
QString valuesOn(const TraceCursor::Side& side, const std::string& file, unsigned line)
{
    const Trace& trace = *side.trace;
    QStringList parts;
    std::set<const TracePoint*> seen;
    for (std::size_t step = trace.nextOnLine(side.step + 1, -1, file, line).value_or(SIZE_MAX);
         step != SIZE_MAX && trace.pointOf(step).where.line == line &&
         seen.insert(&trace.pointOf(step)).second;
         --step) {
        QStringList own;
        for (const TracedValue& value : trace.assignedBy(step))
            own << toQt(value.name + " = " + value.text);
        parts = own + parts;
    }
    return parts.join(", ");
}

/// Only while its function is among the callers: another function's `i` is not this one.
QString valueOf(const TraceCursor::Side& side, const std::string& file, const Declaration& variable)
{
    for (const Trace::Frame& frame : side.trace->stackAt(side.step))
        if (frame.step && (variable.lastLine == 0 ||
                           (frame.where.file == file && frame.where.line >= variable.where.line &&
                            frame.where.line <= variable.lastLine)))
            for (const TracedValue& value : side.trace->variablesAt(side.step, *frame.step))
                if (value.name == variable.name && variable.kind == Declaration::Kind::Variable)
                    return toQt(value.text);
    return {};
}

} // namespace

QString workItemOf(const Trace& trace)
{
    return QObject::tr("Work-item %1")
        .arg(toQt(idText(trace.origin().item, trace.origin().dimensions)));
}

TraceCursor::TraceCursor(EditorArea& area) : QObject(&area), area_(area)
{
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        const std::size_t side = now == area_.secondView() ? 1 : 0;
        if (qobject_cast<SourceEditor*>(now) != nullptr && side < sides_.size() &&
            std::exchange(active_, side) != side)
            emit moved();
    });
}

void TraceCursor::showReport(const SharedReport& report)
{
    const Opening opening = std::exchange(opening_, Opening::AsAsked);
    const Answers& answers = report->answers;
    if (answers.traces.empty())
        return;
    const Side old = sides_.empty() ? Side() : sides_[active_];
    forget();
    for (const std::shared_ptr<const Trace>& each : answers.traces)
        if (each->size() > 0)
            sides_.push_back(
                {each, sides_.empty() ? answers.traceStart : answers.partnerStart.value_or(0)});
    isRace_ = answers.partnerStart && sides_.size() > 1;
    names_.clear();
    for (const auto& [file, text] : report->program.sources)
        names_[canonicalPath(file)] = file;
    emit traceChanged();
    if (sides_.empty())
        return;
    std::optional<std::size_t> start;
    if (isRace_)
        showSide(1, sides_[1].trace->pointOf(sides_[1].step).where);
    else if (opening == Opening::AtSamePlace && old.trace)
        start = trace()->stepLike(*old.trace, old.step);
    else if (opening == Opening::AtBreakpoint)
        start = nextBreakpoint(0, 1);
    else if (const auto parting =
                 sides_.size() > 1 ? trace()->partingFrom(*sides_[1].trace) : std::nullopt;
             parting > 0U)
        start = parting.value() - 1;
    goTo(start.value_or(answers.traceStart));
}

void TraceCursor::forget()
{
    const std::size_t count = std::exchange(sides_, {}).size();
    active_ = 0;
    if (count == 0)
        return;
    if (count > 1)
        area_.closeSecondView();
    for (SourceEditor* editor : area_.tabs().editors())
        editor->showExecution(0, {});
    area_.setCaptions({}, {});
    emit traceChanged();
}

void TraceCursor::activate(std::size_t side)
{
    active_ = side;
    goTo(step());
}

void TraceCursor::goTo(std::size_t step)
{
    if (sides_.empty())
        return;
    const std::size_t own = active_;
    sides_[own].step = std::min(step, trace()->size() - 1);
    if (sides_.size() > 1 && !isRace_) {
        Side& other = sides_[1 - own];
        other.step = other.trace->stepLike(*trace(), this->step()).value_or(other.step);
        showSide(1 - own, other.trace->pointOf(other.step).where);
    }
    showSide(own, sides_[own].trace->pointOf(sides_[own].step).where);
    // Opening a file may have moved the focus.
    active_ = own;
    emit moved();
}

void TraceCursor::showLine(const Location& where)
{
    showSide(active_, where);
}

void TraceCursor::showSide(std::size_t side, const Location& where)
{
    try {
        if (side == 0)
            area_.tabs().open(where.file);
        else
            mark(area_.showBeside(area_.tabs().hold(where.file)), side, where);
    } catch (const Refusal&) {
        // A built-in header has no file; the panel still shows the step.
    }
    for (SourceEditor* editor : side == 0 ? area_.tabs().editors() : std::vector<SourceEditor*>())
        mark(*editor, side, where);
    area_.setCaptions(workItemOf(*sides_[0].trace),
                      sides_.size() > 1 ? workItemOf(*sides_[1].trace) : QString());
}

void TraceCursor::mark(SourceEditor& view, std::size_t side, const Location& where) const
{
    const auto name = names_.find(view.path());
    if (name == names_.end())
        return;
    view.showExecution(name->second == where.file ? where.line : 0,
                       {[at = sides_[side], file = name->second](unsigned line) {
                            return valuesOn(at, file, line);
                        },
                        [at = sides_[side], file = name->second](const Declaration& variable) {
                            return valueOf(at, file, variable);
                        }});
}

std::optional<std::size_t> TraceCursor::nextBreakpoint(std::size_t from, int direction) const
{
    std::optional<std::size_t> next;
    for (const SourceEditor* editor : area_.tabs().editors())
        for (const unsigned line :
             names_.contains(editor->path()) ? editor->breakpoints() : std::vector<unsigned>())
            if (const auto stop =
                    trace()->nextOnLine(from, direction, names_.at(editor->path()), line);
                stop && (!next || (*stop < *next) == (direction > 0)))
                next = stop;
    return next;
}

void TraceCursor::move(Move how, int direction)
{
    if (sides_.empty())
        return;
    const unsigned depth = trace()->depthOf(step());
    std::optional<std::size_t> next;
    if (how == Move::ToBreakpoint)
        next = nextBreakpoint(step(), direction);
    else if (how != Move::Out || depth > 0)
        next = trace()->nextAtDepth(step(), direction,
                                    how == Move::Into ? UINT_MAX
                                                      : (how == Move::Over ? depth : depth - 1));
    goTo(next.value_or(direction > 0 ? SIZE_MAX : 0));
}

} // namespace clyde::ui
