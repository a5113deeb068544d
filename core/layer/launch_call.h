#pragma once

#include "host_stack.h"
#include "layer.h"

namespace clyde::layer {

/// Asks that a launch's twin note what it touches, where that cannot be proved.
struct TouchRequest {
    /// As in `protocol::Touched`.
    std::uint64_t id = 0;
    bool isMet = false;
};

/// A program's call to launch a kernel.
struct LaunchCall {
    cl_command_queue queue = nullptr;
    cl_kernel kernel = nullptr;
    cl_uint dimensions = 1;
    const size_t* offset = nullptr;
    const size_t* global = nullptr;
    const size_t* local = nullptr;
    /// `clEnqueueTask`, whose event may have another type.
    bool isTask = false;
    WaitList waits;
    cl_event* event = nullptr;
    /// Taken before any lock, since it may take an interpreter's.
    HostStack stack;
    /// Of its queue. The device is null if that is none.
    cl_device_id device = nullptr;
    bool isInOrder = true;
    /// Among those of its kernel; set when it is made.
    std::uint64_t number = 0;
    TouchRequest* touches = nullptr;

    NDRange range() const
    {
        NDRange range{std::clamp(dimensions, 1U, 3U)};
        if (local != nullptr || isTask)
            range.local = Size3{1, 1, 1};
        for (unsigned axis = 0; axis < std::min(dimensions, 3U) && !isTask; ++axis) {
            range.offset[axis] = offset != nullptr ? offset[axis] : 0;
            range.global[axis] = global != nullptr ? global[axis] : 0;
            if (local != nullptr)
                (*range.local)[axis] = local[axis];
        }
        return range;
    }

    cl_int enqueue() const
    {
        return isTask ? driver.clEnqueueTask(queue, kernel, waits.count(), waits.events(), event)
                      : driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                      local, waits.count(), waits.events(), event);
    }
};

} // namespace clyde::layer
