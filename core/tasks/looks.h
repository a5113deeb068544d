#pragma once

#include "checks/trace/tracing.h"
#include "checks/writers/writers.h"
#include "tasks/session.h"

// The extra runs that look inside a kernel. Each runs the whole launch again on its device.

namespace clyde {

struct Questions {
    /// For a trace and the probes. By default the last; for a probe, the
    /// last in which a work-item reaches its line.
    std::optional<unsigned> step;
    /// For a question that is about no finding. By default the one in which the run has ended.
    std::optional<std::uint64_t> frame;
    std::optional<TraceQuestion> trace;
    /// A second trace, which opens at a place of its own.
    std::optional<TraceQuestion> partner;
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

Report lookInto(Session& session, Launch launch, RunOptions options, const Questions& questions);
/// The same, for a launch that is prepared already.
void lookInto(PreparedLaunch& prepared, const Questions& questions);

} // namespace clyde
