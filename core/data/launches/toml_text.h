#pragma once

#include <string>
#include <string_view>

namespace clyde {

/// Quoted and escaped, on one line.
std::string tomlString(std::string_view text);

/// Quoted only if it must be.
std::string tomlKey(std::string_view name);

} // namespace clyde
