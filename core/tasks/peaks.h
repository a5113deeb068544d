#pragma once

#include "tasks/session.h"

namespace clyde {

/// Gives the report's profile the peak rates of its device, which are measured once and then kept.
void addPeaks(Session& session, const RunOptions& options, bool measuresAgain, Report& report);

} // namespace clyde
