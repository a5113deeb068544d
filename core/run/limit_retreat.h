#pragma once

#include "run/prepared_launch.h"

namespace clyde {

/// What only the built kernel can tell: its largest work-group, and its own local memory.
std::optional<Finding> limitProblem(const PreparedLaunch& prepared, const Attempt& attempt,
                                    std::size_t step);

/// A checked kernel needs more room than the user's, and that must never be blamed on them. Moves
/// to one that needs less, and then to the user's own; false if it is that already.
bool retreatFromLimit(PreparedLaunch& prepared, Attempt& attempt);

} // namespace clyde
