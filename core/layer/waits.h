#pragma once

#include "layer.h"

namespace clyde::layer {

/// Makes the calls by which a program can learn that a launch has ended pass through the watch,
/// around all else that `table` does.
void watchWaits(cl_icd_dispatch& table);

} // namespace clyde::layer
