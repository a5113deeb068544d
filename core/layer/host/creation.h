#pragma once

#include "layer.h"

namespace clyde::layer {

/// Follows the calls that make, build, query, retain and release objects.
void watchObjects(cl_icd_dispatch& table);

} // namespace clyde::layer
