#pragma once

#include "model/finding.h"

namespace clyde::frontend {

/// From the module's debug information, or else its symbols. Never empty.
std::vector<HostFrame> framesAt(const std::string& module, std::uint64_t address);

} // namespace clyde::frontend
