#pragma once

#include "layer.h"

namespace clyde::layer {

/// Follows the calls and callbacks by which a program learns that commands have ended, and those
/// that let commands start.
void watchLearning(cl_icd_dispatch& table);

} // namespace clyde::layer
