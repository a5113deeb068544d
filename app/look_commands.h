#pragma once

#include "command_line.h"
#include "session/looks.h"

#include <nlohmann/json_fwd.hpp>

// Traces, probes, writers and coverage: from the flags, and to the terminal or JSON.

namespace clyde {

/// Nothing if the flags ask for none.
std::optional<Questions> questionsOf(const LookFlags& flags);

void printLooks(const Report& report);
void addLooksJson(const Report& report, nlohmann::ordered_json& json);

} // namespace clyde
