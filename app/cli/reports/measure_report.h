#pragma once

#include "model/report.h"

#include <nlohmann/json_fwd.hpp>

// A profile and a tuning, for the terminal and as JSON.

namespace clyde {

std::string profileText(const Report& report);
std::string tuningText(const Tuning& tuning);
nlohmann::ordered_json profileJson(const Profile& profile);
nlohmann::ordered_json resultsJson(const Tuning& tuning);

} // namespace clyde
