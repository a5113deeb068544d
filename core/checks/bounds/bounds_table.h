#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clyde {

/// An array whose length is part of its type, subscripted on the way to an access.
struct IndexedArray {
    /// As in the source: "tile", "p->v", "grid[y]".
    std::string text;
    /// The variable or field that holds it.
    std::string name;
    std::uint64_t length = 0;
};

/// A site's detail. Its values are the index into each of `arrays`; then, if `elementSize` is not
/// 0, the object, the byte offset in it, its size, and the number of bytes accessed.
struct AccessDetail {
    std::vector<IndexedArray> arrays;
    std::uint64_t elementSize = 0;
    std::uint64_t alignment = 1;
    /// The axis whose global id alone is the index, with no condition before the access.
    int unguardedAxis = -1;
};

/// Memory that a pointer can point into: a kernel's argument or a variable.
struct MemoryObject {
    std::string name;
    std::uint64_t elementSize = 1;
    bool isArgument = false;
};

/// Objects 0 and 1 stand for a null pointer, and for one that points into no known object.
constexpr std::uint32_t nullObject = 0;
constexpr std::uint32_t wildObject = 1;

/// What the pass keeps about the whole program.
using MemoryObjects = std::vector<MemoryObject>;

} // namespace clyde
