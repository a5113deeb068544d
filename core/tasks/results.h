#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"

namespace clyde {

/// For each of the plan's buffers. Refuses a name that is no buffer's.
std::vector<bool> wantedBuffers(const PreparedLaunch& prepared);

/// Puts those buffers into the report, and compares them with what the launch expects.
void fetchResults(PreparedLaunch& prepared, Launcher& launcher, const std::vector<bool>& wanted);

} // namespace clyde
