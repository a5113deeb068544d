#include "model/image_format.h"

#include <fmt/core.h>

namespace clyde {

const std::vector<ChannelOrder>& allChannelOrders()
{
    static const std::vector<ChannelOrder> table{
        {"r", 0x10B0, "r"},       {"a", 0x10B1, "a"},         {"rg", 0x10B2, "rg"},
        {"ra", 0x10B3, "ra"},     {"rgba", 0x10B5, "rgba"},   {"bgra", 0x10B6, "bgra"},
        {"argb", 0x10B7, "argb"}, {"intensity", 0x10B8, "r"}, {"luminance", 0x10B9, "r"},
    };
    return table;
}

const std::vector<ChannelType>& allChannelTypes()
{
    static const std::vector<ChannelType> table{
        {"snorm_int8", 0x10D0, Scalar::Char, 127},
        {"snorm_int16", 0x10D1, Scalar::Short, 32767},
        {"unorm_int8", 0x10D2, Scalar::UChar, 255},
        {"unorm_int16", 0x10D3, Scalar::UShort, 65535},
        {"signed_int8", 0x10D7, Scalar::Char, 0},
        {"signed_int16", 0x10D8, Scalar::Short, 0},
        {"signed_int32", 0x10D9, Scalar::Int, 0},
        {"unsigned_int8", 0x10DA, Scalar::UChar, 0},
        {"unsigned_int16", 0x10DB, Scalar::UShort, 0},
        {"unsigned_int32", 0x10DC, Scalar::UInt, 0},
        {"half_float", 0x10DD, Scalar::Half, 0},
        {"float", 0x10DE, Scalar::Float, 0},
    };
    return table;
}

std::string imageTypeName(ImageKind kind, std::size_t axes)
{
    if (kind == ImageKind::Array)
        return fmt::format("image{}d_array", axes - 1);
    return fmt::format("image{}d{}", axes, kind == ImageKind::Buffer ? "_buffer" : "");
}

Type ImageFormat::pixel() const
{
    return Type::of(type->stored, static_cast<unsigned>(order->channels.size()));
}

std::string ImageFormat::name() const
{
    return fmt::format("{} {}", order->name, type->name);
}

} // namespace clyde
