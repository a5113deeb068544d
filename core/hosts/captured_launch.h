#pragma once

#include "hosts/capture.h"
#include "hosts/captured_program.h"

namespace clyde {

/// Puts into `entry` how the replay differs from the original. Refuses what cannot be replayed.
/// `earlier` are the recorded launches of the same build, which may have changed its variables.
void writeLaunch(const protocol::RecordedLaunch& recorded,
                 const std::vector<protocol::RecordedLaunch>& earlier,
                 const CapturedProgram& program, const CaptureRequest& request,
                 const std::string& path, CapturedLaunch& entry);

} // namespace clyde
