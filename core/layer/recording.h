#pragma once

#include "known_objects.h"

#include <functional>
#include <span>

namespace clyde::layer {

/// A program's call to launch a kernel.
struct LaunchCall {
    cl_command_queue queue = nullptr;
    NDRange range;
    std::span<const cl_event> waits;
    cl_event* event = nullptr;
    /// Makes the call, with these in place of the program's wait list and event.
    std::function<cl_int(cl_uint, const cl_event*, cl_event*)> enqueue;
};

cl_int enqueueAndRecord(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number);

/// The kernel's own event, if the program was given a stand-in for it; and otherwise `event`.
cl_event eventBehind(cl_event event);

} // namespace clyde::layer
