#pragma once

#include <string>

// A driver may crash over a binary that is damaged, so each is stored with its hash.
namespace clyde::protocol {

/// Does nothing if it cannot: the twin is then built again.
void storeBinary(const std::string& path, const std::string& binary);
/// Empty unless it is there and whole.
std::string loadBinary(const std::string& path);

} // namespace clyde::protocol
