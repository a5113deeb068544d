#pragma once

#include "model/array.h"

namespace clyde::codecs {

/// Refuses one that is too large, before it takes any memory.
Array blankPicture(Scalar scalar, Shape shape, std::uint64_t sizeLimit);

/// `orientation` is from 1 to 8, as TIFF and Exif number them. Any other changes nothing.
Array upright(Array picture, unsigned orientation);

[[noreturn]] void refuseDamaged(std::string_view format, std::string_view cause);

} // namespace clyde::codecs
