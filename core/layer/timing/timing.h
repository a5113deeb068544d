#pragma once

#include "command.h"

// Times a program's calls and commands, for `clyde profile`.
namespace clyde::layer {

/// Goes around all that `table` does. Gives what is to handle commands.
CommandHandler timeCalls(cl_icd_dispatch& table);

} // namespace clyde::layer
