#pragma once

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
    ImageKind imageKind = ImageKind::Plain;
};

/// Refuses unless `shape` elements of `elementSize` bytes fit in `sizeLimit`. Returns the bytes.
std::uint64_t checkedSize(const Shape& shape, std::uint64_t elementSize, std::uint64_t sizeLimit);

} // namespace clyde
