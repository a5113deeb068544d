#pragma once

#include "command.h"

// Checks the program's own use of OpenCL: wrong calls, commands with no order, and leaks.
namespace clyde::layer {

/// Goes around all that `table` does. Gives what is to handle commands, which passes them to
/// `next`.
CommandHandler checkHost(cl_icd_dispatch& table, CommandHandler next);

} // namespace clyde::layer
