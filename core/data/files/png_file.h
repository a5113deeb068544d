#pragma once

#include "data/files/conform.h"

namespace clyde {

namespace os {
class OutputFile;
}

/// Height x width, with a third axis for 2 to 4 channels, of 8 or 16 bits. A palette becomes
/// colours. No gamma is applied: the kernel sees the stored values.
FileData readPng(const std::string& path, std::uint64_t sizeLimit);

/// Floats from 0 to 1 become 8 bits, clamped; integers are written as they are.
void writePng(os::OutputFile& file, const std::string& name, const Array& array);

} // namespace clyde
