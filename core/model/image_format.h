#pragma once

#include "model/type.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

struct ChannelOrder {
    std::string_view name;
    /// The value of CL_RGBA and its like.
    unsigned code;
    /// What each stored channel holds, in order: "bgra".
    std::string_view channels;
};

struct ChannelType {
    std::string_view name;
    /// The value of CL_UNORM_INT8 and its like.
    unsigned code;
    Scalar stored;
    /// The stored value that a kernel reads as 1.0, or 0 if values are read as they are stored.
    double unit;
};

const std::vector<ChannelOrder>& allChannelOrders();
const std::vector<ChannelType>& allChannelTypes();

/// The last axis of an array is its layer. A buffer's pixels lie in a buffer, and so can be more.
enum class ImageKind { Plain, Array, Buffer };

/// "image2d_array", for an image whose shape has so many axes.
std::string imageTypeName(ImageKind kind, std::size_t axes);

struct ImageFormat {
    const ChannelOrder* order = nullptr;
    const ChannelType* type = nullptr;

    /// One pixel as it is stored: no padding, even with three channels.
    Type pixel() const;
    std::string name() const;
};

/// A sampler as OpenCL C's CLK_ flags spell it.
namespace sampler {
constexpr unsigned normalized = 0x1;
constexpr unsigned addressMask = 0xE;
constexpr unsigned addressNone = 0x0;
constexpr unsigned clampToEdge = 0x2;
constexpr unsigned clamp = 0x4;
constexpr unsigned repeat = 0x6;
constexpr unsigned mirroredRepeat = 0x8;
constexpr unsigned nearest = 0x10;
constexpr unsigned linear = 0x20;
} // namespace sampler

} // namespace clyde
