#pragma once

#include "tasks/session.h"

namespace clyde {

struct ProfileOptions {
    /// For the timed launches, unless `RunOptions::repeat` gives their number.
    double budgetSeconds = 2;
    /// The counts, the peaks and the generated code.
    bool explains = true;
    bool measuresPeaksAgain = false;
};

/// Times the launch without checks, and says what limits it.
Report profileLaunch(Session& session, Launch launch, RunOptions options,
                     const ProfileOptions& profileOptions = {});

/// Adds a profile to its kernel file's history, and holds it against the pinned one. Returns its
/// file there; a failure is a warning in the report.
std::string keepProfile(const Launch& launch, Report& report);

} // namespace clyde
