#pragma once

#include "data/arguments/buffer_spec.h"

#include <map>

namespace clyde {

/// The inputs of the last launch, so that an unchanged one is not read or generated again.
class ArrayCache {
public:
    struct Entry {
        SharedArray array;
        /// Never the same for two different contents.
        std::string identity;
        /// Of the SPEC that was asked for: the array itself is one of zeros.
        bool isUnset = false;
    };

    Entry get(const BufferSpec& spec);
    /// Releases what no `get` has asked for since the last call.
    void dropUnused();

private:
    std::map<std::string, Entry> used_;
    std::map<std::string, Entry> unused_;
    std::uint64_t made_ = 0;
};

} // namespace clyde
