#include "data/files/npy.h"

#include "data/files/buffer_target.h"
#include "data/files/codec_helper.h"
#include "data/files/npy_header.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"
#include "os/shared_memory.h"
#include "os/system.h"

#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace clyde {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::uint32_t largestHeader = 1U << 20U;

/// A member of a .npz file, with the functions of `os::InputFile`.
class UnpackedFile {
public:
    UnpackedFile(std::string path, Bytes bytes) : path_(std::move(path)), bytes_(std::move(bytes))
    {
    }

    const std::string& path() const { return path_; }
    std::uint64_t size() const { return bytes_.size(); }
    std::uint64_t remaining() const { return size() - position_; }

    void read(std::span<std::byte> bytes)
    {
        if (bytes.size() > remaining())
            throw Refusal(path_ + " is cut short: save it again");
        std::copy_n(bytes_.data() + position_, bytes.size(), bytes.begin());
        position_ += bytes.size();
    }

    std::string readString(std::uint64_t size)
    {
        std::string text(size, '\0');
        read(std::as_writable_bytes(std::span(text)));
        return text;
    }

private:
    std::string path_;
    Bytes bytes_;
    std::uint64_t position_ = 0;
};

template <typename File>
NpyHeader readHeader(File& file)
{
    if (file.readString(std::min(file.size(), npyMagic.size())) != npyMagic)
        throw Refusal(fmt::format("{} is not a .npy file: write it with numpy.save, or name it "
                                  ".bin to pass raw bytes",
                                  file.path()));
    const int version = static_cast<unsigned char>(file.readString(2)[0]);
    if (version < 1 || version > 3)
        throw Refusal(
            fmt::format("{} has .npy version {}, and Clyde reads 1 to 3", file.path(), version));
    std::uint32_t size = 0;
    file.read(std::as_writable_bytes(std::span(&size, 1)).first(version == 1 ? 2 : 4));
    const std::string text = file.readString(std::min(size, largestHeader));
    try {
        return parseNpyHeader(size > largestHeader ? "" : text);
    } catch (const Refusal& refusal) {
        throw Refusal(fmt::format("{}: {}", file.path(), refusal.what()));
    }
}

void swapBytes(Array& array, const std::vector<bool>& isBigEndian)
{
    const std::vector<Leaf> leaves = leavesOf(array.element);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
        const unsigned size = infoOf(leaves[leaf].scalar).size;
        for (std::uint64_t i = isBigEndian[leaf] ? array.count() : 0; i-- > 0;) {
            std::byte* at = array.at(i) + leaves[leaf].offset;
            std::reverse(at, at + size);
        }
    }
}

Bytes withRowsFirst(const Array& array)
{
    const Shape& shape = array.shape;
    Shape strides(shape.size(), 1);
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
        strides[axis] = strides[axis - 1] * shape[axis - 1];

    Bytes bytes = os::allocateForFilling(array.bytes.size());
    Shape index(shape.size());
    std::uint64_t from = 0;
    for (std::uint64_t to = 0; to < bytes.size(); to += array.element.size) {
        std::memcpy(bytes.data() + to, array.at(from), array.element.size);
        for (std::size_t axis = shape.size(); axis-- > 0;) {
            from += strides[axis];
            if (++index[axis] < shape[axis])
                break;
            from -= strides[axis] * shape[axis];
            index[axis] = 0;
        }
    }
    return bytes;
}

template <typename File>
FileData readArray(File file, const Type& target, std::uint64_t sizeLimit)
{
    const std::string& path = file.path();
    const NpyHeader header = readHeader(file);
    const auto size = checkedProduct(header.shape, header.element.size);
    if (!size || *size > file.remaining())
        throw Refusal(fmt::format("{} is cut short or damaged: its header promises {} elements "
                                  "({}), but only {} follow",
                                  path, shapeText(header.shape),
                                  size ? sizeInWords(*size) : "more than 16 EiB",
                                  sizeInWords(file.remaining())));
    if (target.isNumeric())
        checkedSize(header.shape, header.isBigEndian.size() * infoOf(target.scalar).size,
                    sizeLimit);
    if (*size == 0)
        throw Refusal(fmt::format("{} has no elements", path));

    Array array{header.element, header.shape, os::allocateForFilling(*size)};
    file.read(array.bytes.span());
    swapBytes(array, header.isBigEndian);
    if (header.isFortranOrder && header.shape.size() > 1)
        array.bytes = withRowsFirst(array);
    return {path, std::move(array)};
}

} // namespace

FileData readNpy(const std::string& path, const Type& target, std::uint64_t sizeLimit)
{
    return readArray(os::InputFile(path), target, sizeLimit);
}

FileData readLent(const std::string& name, const LentArray& lent)
{
    const NpyHeader header = parseNpyHeader(lent.header);
    const std::uint64_t size = checkedSize(header.shape, header.element.size, UINT64_MAX);
    return {name, {header.element, header.shape, os::mapShared(lent.place, size)}};
}

FileData readNpz(const std::string& path, const std::string& name, const Type& target,
                 std::uint64_t sizeLimit)
{
    const os::InputFile mustBeRegular(path);
    Array member =
        askCodecs({"unzip", name, path, std::to_string(sizeLimit)}, path + " cannot be read");
    return readArray(UnpackedFile(name.empty() ? path : path + ":" + name, std::move(member.bytes)),
                     target, sizeLimit);
}

void writeNpy(os::OutputFile& file, const Array& array)
{
    std::string header = npyHeaderText(array);
    const bool isAscii = std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; });
    const auto version = static_cast<char>(!isAscii ? 3 : (header.size() > 65000 ? 2 : 1));
    const std::size_t lengthSize = version == 1 ? 2 : 4;
    const std::size_t used = npyMagic.size() + 2 + lengthSize + header.size() + 1;
    header += std::string((64 - used % 64) % 64, ' ') + '\n';
    const auto length = static_cast<std::uint32_t>(header.size());

    file.write(std::string(npyMagic) + version + '\0');
    file.write(std::as_bytes(std::span(&length, 1)).first(lengthSize));
    file.write(header);
    if (array.element.kind != Type::Kind::Vector || array.element.count != 3)
        return file.write(array.bytes.span());

    const std::uint64_t packedSize = array.element.size / 4 * 3;
    std::vector<std::byte> block;
    for (std::uint64_t i = 0; i < array.count(); ++i) {
        block.insert(block.end(), array.at(i), array.at(i) + packedSize);
        if (block.size() > (1U << 20U) || i + 1 == array.count()) {
            file.write(block);
            block.clear();
        }
    }
}

} // namespace clyde
