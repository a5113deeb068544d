#pragma once

#include "hosts/profile/program_profile.h"

#include <nlohmann/json_fwd.hpp>

namespace clyde {

std::string timesText(const ProgramTimes& times);
nlohmann::ordered_json timesJson(const ProgramTimes& times);

/// In the Trace Event format, which Perfetto opens.
void writeTraceEvents(const Timeline& timeline, const std::string& path);

} // namespace clyde
