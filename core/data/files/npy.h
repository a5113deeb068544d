#pragma once

#include "data/files/conform.h"

namespace clyde {

namespace os {
class OutputFile;
}

/// In native byte order and with rows first, whatever the file has. `target` and `sizeLimit` let
/// a file that the device cannot hold be refused before it is read.
FileData readNpy(const std::string& path, const Type& target, std::uint64_t sizeLimit);

/// Takes no copy.
FileData readLent(const std::string& name, const LentArray& lent);

/// The array of that name in a .npz file; with no name, its only one.
FileData readNpz(const std::string& path, const std::string& name, const Type& target,
                 std::uint64_t sizeLimit);

void writeNpy(os::OutputFile& file, const Array& array);

} // namespace clyde
