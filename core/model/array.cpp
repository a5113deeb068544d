#include "model/array.h"

#include "model/text.h"

#include <algorithm>
#include <cstdlib>

namespace clyde {

Bytes::Bytes(std::size_t size)
    : data_(static_cast<std::byte*>(std::calloc(std::max<std::size_t>(size, 1), 1)), release),
      size_(size)
{
    if (!data_)
        throw std::bad_alloc();
}

Bytes Bytes::unset(std::size_t size)
{
    Bytes bytes;
    bytes.data_.reset(static_cast<std::byte*>(std::malloc(std::max<std::size_t>(size, 1))));
    bytes.size_ = size;
    if (!bytes.data_)
        throw std::bad_alloc();
    return bytes;
}

Bytes::Bytes(std::span<std::byte> memory, SharedPlace place, std::shared_ptr<void> mapping)
    : data_(memory.data(), [](std::byte*) {}), size_(memory.size()), place_(std::move(place)),
      mapping_(std::move(mapping))
{
}

void Bytes::release(std::byte* data)
{
    std::free(data);
}

std::optional<std::uint64_t> checkedProduct(const Shape& shape, std::uint64_t factor)
{
    for (const std::uint64_t size : shape)
        if (__builtin_mul_overflow(factor, size, &factor))
            return std::nullopt;
    return factor;
}

std::string shapeText(const Shape& shape)
{
    std::vector<std::string> sizes;
    for (const std::uint64_t size : shape)
        sizes.push_back(std::to_string(size));
    return join(sizes, " x ");
}

std::string indexText(const Shape& shape, std::uint64_t index)
{
    std::vector<std::string> coordinates(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        coordinates[axis] = std::to_string(axis == 0 ? index : index % shape[axis]);
        index /= std::max<std::uint64_t>(shape[axis], 1);
    }
    return "[" + join(coordinates, ", ") + "]";
}

} // namespace clyde
