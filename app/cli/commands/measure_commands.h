#pragma once

#include "cli/options/command_line.h"
#include "tasks/session.h"

// What `clyde profile` and `clyde tune` do between loading a launch and printing its report.

namespace clyde {

Report profileAsAsked(Session& session, const Launch& launch, const RunOptions& options,
                      const ProfileFlags& flags);

/// Leaves the winner in `launch`.
Report tuneAsAsked(Session& session, Launch& launch, const RunOptions& options,
                   const TuneFlags& flags);

} // namespace clyde
