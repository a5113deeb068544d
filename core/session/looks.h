#pragma once

#include "session/session.h"

// The extra runs that look inside a kernel. Each runs the whole launch again on its device.

namespace clyde {

struct TraceQuestion {
    /// Global ids: one work-item, or two to compare.
    std::vector<Size3> items;
    /// The trace starts on the first visit of this line, or its first failure, however late that
    /// is.
    std::optional<Location> around;
    bool isOfFailure = false;
    /// Else the recorded part starts after this many steps.
    std::uint64_t skipped = 0;
};

struct WritersQuestion {
    std::string buffer;
    std::uint64_t element = 0;
    /// Of a pixel whose channels are several elements.
    std::uint64_t count = 1;
};

struct Questions {
    /// For a trace, the probes and the failing work-items. By default the last; for a probe, the
    /// last in which a work-item reaches its line.
    std::optional<unsigned> step;
    std::optional<TraceQuestion> trace;
    std::vector<Probe> probes;
    std::optional<WritersQuestion> writers;
    /// The place of a finding, for all the work-items that fail there.
    std::optional<Location> failuresAt;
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
