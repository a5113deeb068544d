#pragma once

#include "checks/trace/trace_table.h"

namespace clyde {

class Looker;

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
    bool showsLocalMemory = false;
    /// That of the finding which it is about.
    std::optional<std::uint64_t> frame;
};

/// The trace that opens where a sample of a finding, or of a writer, came about.
TraceQuestion traceOfSample(const Finding& finding, const Sample& sample);

/// That of the other work-item of a race, at its own access; nothing for any other finding.
std::optional<TraceQuestion> traceOfPartner(const Finding& finding, const Sample& sample);

/// `followsFindings` lets the trace show the work-item's race in the report, if it has one.
void addTraces(Looker& looker, TraceQuestion question, bool followsFindings);

} // namespace clyde
