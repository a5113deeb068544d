#pragma once

#include "hosts/capture.h"
#include "hosts/captured_program.h"

namespace clyde {

/// Gives the recorded bytes their names and types, and writes the launch file. Returns how its
/// replay differs from the original, if it does; refuses if it cannot be replayed.
std::string writeLaunch(const protocol::RecordedLaunch& recorded, const CapturedProgram& program,
                        const CaptureRequest& request, const std::string& path);

} // namespace clyde
