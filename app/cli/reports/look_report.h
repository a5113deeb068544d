#pragma once

#include "model/report.h"

#include <nlohmann/json_fwd.hpp>

// Traces, probes, writers and coverage: to the terminal or JSON.

namespace clyde {

void printLooks(const Report& report);
void addLooksJson(const Report& report, nlohmann::ordered_json& json);

} // namespace clyde
