#pragma once

#include "tasks/session.h"

namespace clyde {

/// Runs the launch on its own device and on `otherDevice`. The report is that of the first, with
/// a `mismatch` for each buffer on which the two disagree, and with what only the other found.
Report runOnTwoDevices(Session& session, const Launch& launch, RunOptions options,
                       const std::string& otherDevice, const Tolerance& tolerance);

} // namespace clyde
