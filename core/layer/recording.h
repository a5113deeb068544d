#pragma once

#include "known_programs.h"
#include "launch_call.h"

#include <functional>

namespace clyde::layer {

/// Makes the launch, with the kernel or with its twin.
using Enqueue = std::function<cl_int(const LaunchCall&)>;

cl_int enqueueAndRecord(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number,
                        const Enqueue& enqueue);

/// The kernel's own event, if the program was given a marker for it; and otherwise `event`.
cl_event eventBehind(cl_event event);

} // namespace clyde::layer
