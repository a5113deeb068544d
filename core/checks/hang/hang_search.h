#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"

namespace clyde {

/// The same request, with every loop watched and cut short once one cannot end.
protocol::Rewrite withLoopWatch(protocol::Rewrite request);

/// Reports that `step` ran out of time, and runs it again to find the loop that does not end.
void addTimeout(PreparedLaunch& prepared, Launcher& launcher, const Attempt& attempt,
                std::size_t step);

} // namespace clyde
