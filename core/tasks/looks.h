#pragma once

#include "model/trace_table.h"
#include "tasks/session.h"

// The extra runs that look inside a kernel. Each runs the whole launch again on its device.

namespace clyde {

/// One work-item's access to one element.
struct WatchedAccess {
    Location where;
    /// A kernel's parameter, or a `__local` variable.
    std::string object;
    Touch touch;
    bool isFailure = false;
};

struct TraceQuestion {
    /// Global ids: one work-item, or two to compare.
    std::vector<Size3> items;
    /// The trace opens where this line first has a point of that kind, however late that is.
    std::optional<Location> around;
    TracePoint::Kind opensAt = TracePoint::Kind::Statement;
    /// Of the first work-item.
    std::optional<WatchedAccess> watched;
    /// Without `around`, the recorded part starts after this many steps.
    std::uint64_t skipped = 0;
};

/// The trace that opens where a sample of a finding, or of a writer, came about.
TraceQuestion traceOfSample(const Finding& finding, const Sample& sample);

struct WritersQuestion {
    std::string buffer;
    std::uint64_t element = 0;
    /// Of a pixel whose channels are several elements.
    std::uint64_t count = 1;
};

struct Questions {
    /// For a trace and the probes. By default the last; for a probe, the
    /// last in which a work-item reaches its line.
    std::optional<unsigned> step;
    std::optional<TraceQuestion> trace;
    std::vector<Probe> probes;
    std::optional<WritersQuestion> writers;
    /// For all the work-items that fail: of one finding, or of each that the run has on a line.
    std::optional<Finding> failuresOf;
    std::optional<Location> failuresOnLine;
    bool wantsCoverage = false;
    /// The step that has a loop which cannot end. Its trace stops where that shows.
    std::optional<unsigned> hangingStep;
    /// With the launch's own run and its findings first.
    bool runsFirst = true;
};

/// The step of a run that has timed out in a loop which is known not to end.
std::optional<unsigned> hangingStepOf(const Report& report);

Report lookInto(Session& session, const Launch& launch, RunOptions options, Questions questions);

} // namespace clyde
