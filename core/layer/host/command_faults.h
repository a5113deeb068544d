#pragma once

#include "host/checked_command.h"

// What can be wrong with a command, in words.
namespace clyde::layer {

/// One that some drivers let pass.
std::optional<Fault> quietFaultOf(const CheckedCommand& checked);

/// Why the driver has refused it.
Fault faultOf(const CheckedCommand& checked, int status);

} // namespace clyde::layer
