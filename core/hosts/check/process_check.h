#pragma once

#include "hosts/check/launch_context.h"
#include "hosts/check/launch_footprints.h"
#include "hosts/check/twin_builds.h"

namespace clyde {

/// Serves one channel of one process until it closes. True if it has ended the process for a launch
/// that did not end.
bool serveProcess(os::Channel& channel, TwinSource& source, TwinBuilds& builds,
                  LaunchContext& context, LaunchFootprints& footprints);

} // namespace clyde
