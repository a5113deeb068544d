#pragma once

#include "model/image_format.h"

#include <optional>

// What the specification leaves undefined in a read or a write of an image. The pass asks which
// values are, and the wording asks why.
namespace clyde {

/// The detail of a site of the kind `image`. Its values are the channel type and the sampler's
/// flags.
struct ImageUse {
    /// What the function gives or takes: an int, a uint, a float or a half.
    Scalar pixel = Scalar::Float;
    bool hasIntegerCoordinates = false;
};

/// The one that takes the format's values as they are meant.
inline Scalar pixelFor(const ChannelType& type)
{
    if (type.unit != 0 || isFloating(type.stored))
        return Scalar::Float;
    return infoOf(type.stored).kind == 'i' ? Scalar::Int : Scalar::UInt;
}

inline bool suits(const ImageUse& use, const ChannelType& type)
{
    return use.pixel == Scalar::Half
               ? pixelFor(type) == Scalar::Float && type.stored != Scalar::Float
               : use.pixel == pixelFor(type);
}

struct SamplerFault {
    std::string_view fault;
    std::string_view cure;
};

inline std::optional<SamplerFault> faultOfSampler(const ImageUse& use, unsigned flags)
{
    const bool repeats = (flags & sampler::addressMask) >= sampler::repeat;
    if ((flags & sampler::linear) != 0 && !isFloating(use.pixel))
        return {{"blends pixels, which is undefined for integers", "Use CLK_FILTER_NEAREST."}};
    if ((flags & sampler::linear) != 0 && use.hasIntegerCoordinates)
        return {{"blends pixels, which is undefined with integer coordinates",
                 "Use CLK_FILTER_NEAREST, or float coordinates, in which a pixel's centre is at x "
                 "+ 0.5f."}};
    if ((flags & sampler::normalized) != 0 && use.hasIntegerCoordinates)
        return {{"takes coordinates from 0 to 1, which is undefined with integer ones",
                 "Use CLK_NORMALIZED_COORDS_FALSE, or float coordinates."}};
    if ((flags & sampler::normalized) == 0 && repeats)
        return {{"repeats the image, which is undefined unless the coordinates are normalised",
                 "Use CLK_NORMALIZED_COORDS_TRUE with float coordinates, or wrap them with `%`."}};
    return std::nullopt;
}

} // namespace clyde
