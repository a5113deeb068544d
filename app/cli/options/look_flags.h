#pragma once

#include "cli/options/command_line.h"
#include "tasks/looks.h"

namespace clyde {

/// Nothing if the flags ask for none.
std::optional<Questions> questionsOf(const LookFlags& flags);

} // namespace clyde
