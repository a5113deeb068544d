#pragma once

#include "model/image_format.h"
#include "model/number.h"
#include "model/type.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace clyde {

/// Zeroed memory whose pages cost nothing until they are written.
class Bytes {
public:
    Bytes() = default;
    explicit Bytes(std::size_t size);
    /// For a caller that sets every byte.
    static Bytes unset(std::size_t size);

    std::byte* data() { return data_.get(); }
    const std::byte* data() const { return data_.get(); }
    std::size_t size() const { return size_; }
    std::span<std::byte> span() { return {data(), size_}; }
    std::span<const std::byte> span() const { return {data(), size_}; }

private:
    struct Free {
        void operator()(std::byte* data) const;
    };
    std::unique_ptr<std::byte, Free> data_;
    std::size_t size_ = 0;
};

/// Sizes, slowest first, as in NumPy.
using Shape = std::vector<std::uint64_t>;

/// The product of the sizes and `factor`, or nothing if it overflows.
std::optional<std::uint64_t> checkedProduct(const Shape& shape, std::uint64_t factor = 1);

/// "480 x 640".
std::string shapeText(const Shape& shape);

/// What kernels may do with a buffer or an image.
enum class BufferAccess { ReadWrite, ReadOnly, WriteOnly };

/// The contents of a buffer or an image, laid out as on the device.
struct Array {
    Type element;
    /// Counts elements: a vector's lanes are not an axis.
    Shape shape;
    Bytes bytes;
    /// Set for an image.
    std::optional<ImageFormat> format;
    /// Never written since it was made, so the device can clear its copy with no transfer.
    bool isZero = false;

    std::uint64_t count() const { return bytes.size() / element.size; }
    const std::byte* at(std::uint64_t index) const { return bytes.data() + index * element.size; }
    std::byte* at(std::uint64_t index) { return bytes.data() + index * element.size; }
    Number number(std::uint64_t index, const Leaf& leaf) const
    {
        return loadNumber(at(index) + leaf.offset, leaf.scalar);
    }
};

using SharedArray = std::shared_ptr<const Array>;

/// "[17]", or "[1, 3]" for a shape with two axes.
std::string indexText(const Shape& shape, std::uint64_t index);

} // namespace clyde
