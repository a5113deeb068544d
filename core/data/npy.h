#pragma once

#include "data/conform.h"

namespace clyde {

namespace ipc {
class OutputFile;
}

/// In native byte order and with rows first, whatever the file has. `target` and `sizeLimit` let
/// a file that the device cannot hold be refused before it is read.
FileData readNpy(const std::string& path, const Type& target, std::uint64_t sizeLimit);

void writeNpy(ipc::OutputFile& file, const Array& array);

} // namespace clyde
