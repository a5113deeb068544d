#pragma once

#include "run/prepared_launch.h"

namespace clyde {

/// Runs the launch once with the counting pass. If that fails, the report lists it as not checked.
std::optional<Counts> countLaunch(PreparedLaunch& prepared, protocol::purpose::Count counting);

} // namespace clyde
