#pragma once

#include "run/prepared_launch.h"

namespace clyde {

/// `checks` are those that ran.
Finding crashFinding(const Plan& plan, std::size_t step, const std::string& cause,
                     const Checks& checks);

/// With every access guarded, a crash may be the compiler's and not the user's. Moves to a program
/// that is not optimised, and gives the finding for if that one runs.
std::optional<Finding> retreatFromCrash(PreparedLaunch& prepared, Attempt& attempt,
                                        std::size_t step);

} // namespace clyde
