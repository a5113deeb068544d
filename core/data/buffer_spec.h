#pragma once

#include "data/expression.h"
#include "model/array.h"

#include <optional>
#include <string>

namespace clyde {

/// What a buffer's SPEC is read for.
struct BufferTarget {
    /// Seeds `random`, so that two buffers differ.
    std::string name;
    /// For an image, the scalar type that the kernel reads or writes.
    Type element;
    /// 0 for a buffer.
    unsigned imageDimensions = 0;
    /// For an image whose SPEC names no format.
    std::optional<ImageFormat> format;
    /// The device's largest allocation, checked before any memory is taken.
    std::uint64_t sizeLimit = UINT64_MAX;
};

/// A buffer's SPEC with its expressions worked out, which is cheap; `makeArray` may not be.
struct BufferSpec {
    enum class Kind { Zeros, Fill, Iota, Random, List, File };

    Kind kind = Kind::Zeros;
    BufferTarget target;
    /// Empty for a file, which has its own.
    Shape shape;
    /// The value to fill with, or the whole list.
    std::vector<std::byte> values;
    Number low;
    Number high;
    std::uint64_t seed = 0;
    std::string path;
    /// What follows the path: a column or a channel, and options.
    std::vector<std::string> selectors;

    /// Equal for equal contents. For a file, it changes when the file does.
    std::string key() const;
};

BufferSpec parseBufferSpec(std::string_view text, BufferTarget target, const Scope& scope);

Array makeArray(const BufferSpec& spec);

/// The `N` of `local[N]`.
std::uint64_t parseLocalSpec(std::string_view text, const Scope& scope);

/// `text` with the path of its file, if it has one, passed through `change`.
std::string withPathChanged(std::string_view text,
                            const std::function<std::string(const std::string&)>& change);

/// Refuses unless `shape` elements of `elementSize` bytes fit in `sizeLimit`. Returns the bytes.
std::uint64_t checkedSize(const Shape& shape, std::uint64_t elementSize, std::uint64_t sizeLimit);

} // namespace clyde
