#pragma once

#include "known_programs.h"
#include "launch_call.h"

namespace clyde::layer {

/// Launches a twin in the kernel's place, or else the kernel as it is and says why.
cl_int enqueueChecked(const LaunchCall& call, KnownKernel& kernel, std::uint64_t number);

/// Whether it can have no twin, but a replay can check it.
bool needsReplay(const LaunchCall& call, KnownKernel& kernel);

} // namespace clyde::layer
