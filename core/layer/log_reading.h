#pragma once

#include "pending_launch.h"

#include <span>

namespace clyde::layer {

/// Tells what these launches, which have ended, have added to their logs. False if the device has
/// not given them in time; then it is safe to try again. One thread at a time.
bool tellFailures(std::span<const PendingLaunch> launches, std::chrono::milliseconds patience);

/// Makes each failure that comes again a first one. For the same thread, while no launch is
/// running.
void forgetToldFailures();

} // namespace clyde::layer
