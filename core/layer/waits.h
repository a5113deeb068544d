#pragma once

#include "command.h"

// The calls by which a program can learn that a checked launch has ended pass through the watch.
namespace clyde::layer {

cl_int enqueueWatched(Command& command);

/// Those that are no commands, around all else that `table` does.
void watchWaits(cl_icd_dispatch& table);

} // namespace clyde::layer
