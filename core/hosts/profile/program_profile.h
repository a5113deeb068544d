#pragma once

#include "hosts/capture.h"
#include "hosts/profile/program_times.h"
#include "model/timeline.h"

namespace clyde {

struct ProgramProfile {
    ProgramTimes times;
    /// Only if it was asked for.
    Timeline timeline;
    /// Has what went wrong, and no more.
    Report report;
    int exitStatus = 0;
};

/// Runs the program with its own kernels, and times its calls. `request` needs no folder.
ProgramProfile profileProgram(Session& session, CaptureRequest request, bool wantsTimeline);

} // namespace clyde
