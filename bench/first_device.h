#pragma once

#include <CL/opencl.hpp>
#include <stdexcept>

/// `type` is "gpu" or "cpu".
inline cl::Device firstDevice(const std::string& type)
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(type == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, &devices);
        if (!devices.empty())
            return devices[0];
    }
    throw std::runtime_error("there is no such device");
}
