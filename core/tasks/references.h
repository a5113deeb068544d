#pragma once

#include "tasks/session.h"

// Expected values that must first be worked out: by another kernel, another device, or NumPy.
namespace clyde {

/// Gives `computed` to each reference that lacks it. If one cannot be had, returns a report that
/// says why.
std::optional<Report> computeReferences(Session& session, Launch& launch,
                                        const RunOptions& options);

/// After a debug run: adds to each mismatch the place and the work-item that wrote its worst
/// element.
void nameWritersOfMismatches(PreparedLaunch& prepared);

} // namespace clyde
