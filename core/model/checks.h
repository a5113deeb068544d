#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

enum class Check { Assert, Bounds, Division, Nan, Races, Deep };

struct CheckInfo {
    Check check;
    std::string_view name;
    std::string_view title;
    bool isDefault;
};

using Checks = std::set<Check>;

const std::vector<CheckInfo>& allChecks();
Checks defaultChecks();
std::vector<std::string> namesOf(const Checks& checks);

/// Takes the checks' names, `none`, and `all` for all but the deep one; refuses any other.
Checks checksNamed(const std::vector<std::string>& names);

} // namespace clyde
