#include "data/codecs/picture.h"

#include "data/files/buffer_target.h"
#include "model/finding.h"
#include "model/text.h"

#include <cstring>
#include <fmt/core.h>

namespace clyde::codecs {

Array blankPicture(Scalar scalar, Shape shape, std::uint64_t sizeLimit)
{
    const std::uint64_t size = checkedSize(shape, infoOf(scalar).size, sizeLimit);
    return {Type::of(scalar), std::move(shape), Bytes(size)};
}

Array upright(Array picture, unsigned orientation)
{
    if (orientation < 2 || orientation > 8)
        return picture;
    const Shape& shape = picture.shape;
    const bool isTurned = orientation > 4;
    const bool flipsColumns = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool flipsRows =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const std::uint64_t height = shape[isTurned ? 2 : 1];
    const std::uint64_t width = shape[isTurned ? 1 : 2];
    Array result =
        blankPicture(picture.element.scalar, {shape[0], height, width, shape[3]}, UINT64_MAX);
    for (std::uint64_t pixel = 0; pixel < shape[0] * height * width; ++pixel) {
        std::uint64_t row = pixel / width % height;
        std::uint64_t column = pixel % width;
        if (isTurned)
            std::swap(row, column);
        row = flipsRows ? shape[1] - 1 - row : row;
        column = flipsColumns ? shape[2] - 1 - column : column;
        const std::uint64_t from = (pixel / width / height * shape[1] + row) * shape[2] + column;
        std::memcpy(result.at(pixel * shape[3]), picture.at(from * shape[3]),
                    shape[3] * picture.element.size);
    }
    return result;
}

void refuseDamaged(std::string_view format, std::string_view cause)
{
    throw Refusal(fmt::format("it is not a whole {} file ({}). Save it again", format,
                              excerpt(trim(cause), 300)));
}

} // namespace clyde::codecs
