#pragma once

#include <string>
#include <vector>

namespace clyde {

/// The words of OpenCL C that C lacks, and that may stand before a type.
const std::vector<std::string>& qualifiers();
/// With the qualifiers.
const std::vector<std::string>& keywords();
const std::vector<std::string>& typeNames();

} // namespace clyde
