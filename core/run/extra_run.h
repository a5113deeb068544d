#pragma once

#include "run/prepared_launch.h"

namespace clyde {

/// Runs `work` on a rewritten program that is an extra to the run. If it fails, `what` is listed
/// as not checked, with a warning.
bool tryExtraRun(PreparedLaunch& prepared, const std::string& what,
                 const protocol::Rewrite& request,
                 const std::function<void(const BuiltProgram&)>& work);

/// The guards that keep an extra run of a debug launch on the same path as its own.
protocol::Rewrite guardedRequestFor(const PreparedLaunch& prepared);

} // namespace clyde
