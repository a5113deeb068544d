#pragma once

#include "model/image_format.h"
#include "model/number.h"
#include "model/type.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace clyde {

/// A place in a file that the processes of this machine can map.
struct SharedPlace {
    std::string file;
    std::uint64_t offset = 0;

    bool operator==(const SharedPlace&) const = default;
};

/// Zeroed memory whose pages cost nothing until they are written.
class Bytes {
public:
    Bytes() = default;
    explicit Bytes(std::size_t size);
    /// For a caller that sets every byte.
    static Bytes unset(std::size_t size);
    /// The memory at `place`, which stays mapped while `mapping` lives.
    Bytes(std::span<std::byte> memory, SharedPlace place, std::shared_ptr<void> mapping);

    /// Null for memory of this process alone.
    const SharedPlace* place() const { return mapping_ ? &place_ : nullptr; }

    std::byte* data() { return data_.get(); }
    const std::byte* data() const { return data_.get(); }
    std::size_t size() const { return size_; }
    std::span<std::byte> span() { return {data(), size_}; }
    std::span<const std::byte> span() const { return {data(), size_}; }

private:
    static void release(std::byte* data);

    std::unique_ptr<std::byte, void (*)(std::byte*)> data_{nullptr, release};
    std::size_t size_ = 0;
    SharedPlace place_;
    std::shared_ptr<void> mapping_;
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

/// An array that a caller has put into shared memory, in native byte order and with rows first.
struct LentArray {
    /// As in a .npy file.
    std::string header;
    SharedPlace place;
    /// Differs for each array that has been lent.
    std::uint64_t serial = 0;
};

using SharedArray = std::shared_ptr<const Array>;

/// "[17]", or "[1, 3]" for a shape with two axes.
std::string indexText(const Shape& shape, std::uint64_t index);

} // namespace clyde
