#pragma once

#include "model/device.h"
#include "runtime/opened_device.h"

namespace clyde::runtime {

/// Every device of every platform that the loader finds. None is not an error.
DeviceList listDevices();

cl::Device findDevice(unsigned platform, unsigned device);

std::vector<Property> imageFormatsOf(const cl::Context& context);

} // namespace clyde::runtime
