#pragma once

#include "command_line.h"
#include "session/session.h"

// What `clyde profile` and `clyde tune` do between loading a launch and printing its report.

namespace clyde {

/// One file that cannot be written does not cost the user the others, or the report.
void writeOrReport(Report& report, const std::function<void()>& write);

Report profileAsAsked(Session& session, const Launch& launch, const RunOptions& options,
                      const ProfileFlags& flags);

/// Leaves the winner in `launch`.
Report tuneAsAsked(Session& session, Launch& launch, const RunOptions& options,
                   const TuneFlags& flags);

} // namespace clyde
