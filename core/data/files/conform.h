#pragma once

#include "model/array.h"

#include <functional>
#include <string>

// Turns what a file holds into what a parameter takes, and refuses what would change a value.
namespace clyde {

/// Numbers in the file's own types.
struct FileData {
    std::string path;
    Array array;
    /// For a picture, the value that stands for full brightness, such as 255.
    double unit = 0;
    /// The element is a row of a table, whose columns are taken in order.
    bool isTable = false;
    /// Where the number with this flat position stands in the file, if not at its index.
    std::function<std::string(std::uint64_t)> placeOf;
    /// A picture's last channel is not in its file, which only names one colour as transparent.
    bool hasAddedAlpha = false;
    /// Floats get a picture's stored values, rather than 0 to 1.
    bool keepsValues = false;
};

Array conform(FileData data, const Type& element, std::uint64_t sizeLimit);

/// Rearranges a picture's last axis: each letter of `channels` is r, g, b, a, or y for grey.
FileData withChannels(FileData picture, std::string_view channels);

/// The format for an image that a kernel uses as `accessed`, whose file holds `stored`.
ImageFormat defaultImageFormat(Scalar accessed, std::optional<Scalar> stored, unsigned channels);

/// A pixel as the kernel sees it: floats, where the format is normalised.
Type visiblePixel(const ImageFormat& format);

/// Takes pixels as the kernel sees them, or as they are stored.
Array toImage(Array pixels, const ImageFormat& format);

} // namespace clyde
