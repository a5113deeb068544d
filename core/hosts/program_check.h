#pragma once

#include "hosts/capture.h"

namespace clyde {

struct ProgramCheck {
    Capture capture;
    /// Of all launches, with one finding for each site. Its steps are the launches.
    Report report;
    std::uint64_t checked = 0;
    /// Empty if the capture was not kept.
    std::string folder;
};

/// Captures the program, and runs each launch that `load` makes of its file. With no folder in the
/// request, the capture goes into the user's cache, and stays only if something was found.
ProgramCheck checkProgram(Session& session, CaptureRequest request,
                          const std::function<Launch(const std::string&)>& load,
                          const RunOptions& options);

} // namespace clyde
