#pragma once

#include <CL/opencl.hpp>

// The one header with OpenCL's in it. Only this folder includes it.
namespace clyde::runtime {

struct OpenedDevice {
    explicit OpenedDevice(const cl::Device& device)
        : device(device), context(device), queue(context, device, CL_QUEUE_PROFILING_ENABLE),
          platformName(
              cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>(), true).getInfo<CL_PLATFORM_NAME>())
    {
    }

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    std::string platformName;
};

/// Waits for the command, and gives its time on the device.
inline double millisecondsOf(const cl::Event& event)
{
    event.wait();
    const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return end > start ? static_cast<double>(end - start) / 1e6 : 0;
}

} // namespace clyde::runtime
