#pragma once

#include "data/arguments/expression.h"
#include "data/files/buffer_target.h"

#include <optional>
#include <string>

namespace clyde {

/// A buffer's SPEC with its expressions worked out, which is cheap; `makeArray` may not be.
struct BufferSpec {
    enum class Kind { Zeros, Fill, Iota, Random, List, File, Formula };

    Kind kind = Kind::Zeros;
    BufferTarget target;
    /// Empty for a file, which has its own.
    Shape shape;
    /// The value to fill with, or the whole list.
    std::vector<std::byte> values;
    Number low;
    Number high;
    std::uint64_t seed = 0;
    /// One for each number of an element. Their unknowns are `indexNames`.
    std::vector<Formula> formulas;
    /// `unset[N]`, whose bytes are zeros.
    bool isUnset = false;
    std::string path;
    /// What follows the path: a column or a channel, and options.
    std::vector<std::string> selectors;
    /// What stands in for the file.
    std::optional<LentArray> lent;

    /// Equal for equal contents. For a file, it changes when the file does.
    std::string key() const;
};

/// An element's flat index, and its place along the last three axes, the fastest first.
constexpr std::array<std::string_view, 4> indexNames{"i", "x", "y", "z"};

BufferSpec parseBufferSpec(std::string_view text, BufferTarget target, const Scope& scope);

Array makeArray(const BufferSpec& spec);

/// Takes " read_only" or " write_only" off the end of a SPEC.
BufferAccess takeAccess(std::string_view& text);
/// That ending, with its space; empty for a buffer that has none.
std::string_view accessSuffix(BufferAccess access);

/// The size in bytes of `local[N]`, or of `local[N bytes]`.
std::uint64_t parseLocalSpec(std::string_view text, std::uint64_t elementSize, const Scope& scope);

/// `text` with the path of its file, if it has one, passed through `change`.
std::string withPathChanged(std::string_view text,
                            const std::function<std::string(const std::string&)>& change);

} // namespace clyde
