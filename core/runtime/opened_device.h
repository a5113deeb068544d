#pragma once

#include "model/driver_traits.h"
#include "model/profile.h"

#include <CL/opencl.hpp>

// The one header with OpenCL's in it. Only this folder includes it.
namespace clyde::runtime {

DriverTraits driverTraitsOf(const cl::Device& device);

struct OpenedDevice {
    explicit OpenedDevice(const cl::Device& device)
        : device(device), context(device), queue(context, device, CL_QUEUE_PROFILING_ENABLE),
          driver(driverTraitsOf(device))
    {
    }

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    DriverTraits driver;
};

/// Waits for the command.
inline CommandTimes timesOf(const cl::Event& event)
{
    event.wait();
    return {event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

inline double millisecondsOf(const CommandTimes& times)
{
    // A driver with no clock may number the four moments, as rusticl 22.3 does.
    return times.ended > times.started + 1 ? static_cast<double>(times.ended - times.started) / 1e6
                                           : 0;
}

inline double millisecondsOf(const cl::Event& event)
{
    return millisecondsOf(timesOf(event));
}
} // namespace clyde::runtime
