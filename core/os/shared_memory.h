#pragma once

#include "model/array.h"
#include "os/descriptor.h"

namespace clyde::os {

/// A file that has no name and lies in memory. It goes with this object.
class MemoryFile {
public:
    MemoryFile();

    /// By which the user's other processes open it.
    std::string path() const;

private:
    Descriptor file_;
};

/// The file grows if it must. It stays mapped for the next call, since mapping it again would take
/// longer than a copy.
Bytes mapShared(const SharedPlace& place, std::size_t size);

} // namespace clyde::os
