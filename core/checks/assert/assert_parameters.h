#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"

namespace clyde {

/// For a kernel that follows the assertOpenCL convention, and so stores its failure in two buffers.
void addAssertParameterFinding(PreparedLaunch& prepared, Launcher& launcher, std::size_t step);

} // namespace clyde
