#pragma once

#include "cli/options/command_line.h"
#include "data/launches/launch_file.h"

namespace clyde {

/// The launch of a kernel file or a launch file, with the flags applied.
LoadedLaunch loadLaunch(const std::string& file, const LaunchFlags& flags);

/// Splits "NAME=TEXT". `form` is how `flag` should have been written.
Binding splitAssignment(const std::string& text, std::string_view flag, std::string_view form);

} // namespace clyde
