#include "data/files/buffer_target.h"

#include "model/finding.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

std::uint64_t checkedSize(const Shape& shape, std::uint64_t elementSize, std::uint64_t sizeLimit)
{
    const auto size = checkedProduct(shape, elementSize);
    if (!size)
        throw Refusal(fmt::format("the size of {} elements overflows 64 bits", shapeText(shape)));
    if (*size == 0)
        throw Refusal("it has no elements, and OpenCL has no empty buffers: give it one, or pass "
                      "`null`");
    if (*size > sizeLimit)
        throw Refusal(fmt::format("{} elements take {}, but the device's largest buffer is {}: use "
                                  "fewer, or another device",
                                  shapeText(shape), sizeInWords(*size), sizeInWords(sizeLimit)));
    return *size;
}

} // namespace clyde
