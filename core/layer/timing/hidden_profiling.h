#pragma once

#include "layer.h"

namespace clyde::layer {

/// Turns profiling on in each queue, and answers the program's queries as if it were not.
/// `onQueue` is told of each new queue.
void hideProfiling(cl_icd_dispatch& table, void (*onQueue)(cl_command_queue));

} // namespace clyde::layer
