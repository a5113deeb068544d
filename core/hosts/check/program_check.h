#pragma once

#include "hosts/check/check_request.h"

namespace clyde {

struct ProgramCheck {
    Capture capture;
    /// Of all launches, with one finding for each site.
    Report report;
    /// Empty if the capture was not kept.
    std::string folder;
    /// Some launch that was asked for could not be checked.
    bool hasLeftOut = false;
    /// Clyde ended the program, for a launch that did not end.
    bool hasKilled = false;
    /// How many twins were built, or loaded from the cache.
    std::uint64_t twins = 0;

    std::uint64_t checkedCount() const;
};

/// Runs the program with its launches checked. Gives nothing in a rank of an MPI job that has left
/// its findings to another's report.
std::optional<ProgramCheck> checkProgram(Session& session, CheckRequest request,
                                         const RunOptions& options);

/// Of all its findings that a baseline can hold, which then count as known.
std::vector<BaselineEntry> takeBaseline(Report& report);

/// The last lines of a report: how many launches were checked, and what came of it.
std::string summaryOf(const ProgramCheck& check);

} // namespace clyde
