#pragma once

#include "model/finding.h"

#include <string_view>
#include <vector>

namespace clyde::frontend {

/// One error or warning of a build log, at the driver's idea of a place.
struct LogMessage {
    Severity severity = Severity::Error;
    Location where;
    std::string text;
};

/// Reads "file:2:38: error: text" (Clang, NVIDIA, Intel, Oclgrind) and "error: file:2:38: text"
/// (PoCL).
std::vector<LogMessage> parseDriverLog(std::string_view log);

} // namespace clyde::frontend
