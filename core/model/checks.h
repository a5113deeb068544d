#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

enum class Check {
#define CLYDE_CHECK(Name, ...) Name,
#include "model/checks.def"
};

/// The checks, and all else that rewrites a kernel.
enum class Pass {
#define CLYDE_PASS(Name, ...) Name,
#include "model/checks.def"
};

/// When a check runs without being named. `all` has the default ones too.
enum class Offered { ByDefault, InAll, WarnsInAll, ByName };

struct CheckInfo {
    Check check;
    std::string_view name;
    std::string_view title;
    Offered offered;
};

using Checks = std::set<Check>;

const std::vector<CheckInfo>& allChecks();
Checks defaultChecks();
std::vector<std::string> namesOf(const Checks& checks);

/// Takes the checks' names, `none`, and `all` for all but the deep one; refuses any other.
Checks checksNamed(const std::vector<std::string>& names);

} // namespace clyde
