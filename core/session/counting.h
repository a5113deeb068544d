#pragma once

#include "session/prepared_launch.h"

namespace clyde {

/// Runs the launch once with the counting pass. If that fails, the report lists it as not checked.
std::optional<Counts> countLaunch(PreparedLaunch& prepared, ipc::Rewrite::Counting counting);

} // namespace clyde
