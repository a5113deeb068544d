#pragma once

#include "model/device.h"

#include <span>

namespace clyde {

/// The `devices` array of the JSON report.
std::string devicesAsJson(std::span<const Device> devices);

} // namespace clyde
