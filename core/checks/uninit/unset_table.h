#pragma once

#include "model/finding.h"

#include <map>

namespace clyde {

/// Marks up to `protocol::lastBufferMark` are those of buffers.
constexpr unsigned firstPrivateMark = 64;
constexpr unsigned firstLocalMark = 192;

/// What the pass keeps about the whole program.
struct UnsetTable {
    /// Where an unset value comes from. When the marks run out, the last one has no name.
    struct Origin {
        std::string name;
        Location where;
    };
    struct Object {
        std::string name;
        /// Of each subscript that leads to an element, in bytes; none if it is no array.
        std::vector<std::uint64_t> strides;
        bool isShared = false;
        bool isImage = false;
    };

    std::map<unsigned, Origin> origins;
    std::vector<Object> objects;
};

/// A site's detail. Its values are the mark, a bit for each unset lane, and, if the value comes
/// straight from memory, the object and the byte in it.
struct UnsetUse {
    enum class Kind { Use, Output, MissingResult };

    Kind kind = Kind::Use;
    /// "as an index"; for an output, the buffer.
    std::string how;
    unsigned lanes = 1;
    /// The function whose result is missing.
    std::vector<Note> notes;
};

} // namespace clyde
