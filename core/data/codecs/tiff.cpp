#include "data/codecs/codecs.h"
#include "data/codecs/picture.h"
#include "model/finding.h"
#include "os/files.h"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <map>
#include <memory>
#include <tiffio.h>

namespace clyde::codecs {
namespace {

using TiffFile = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// libtiff reports some errors that it gets over, so only a call's result tells of a failure.
std::array<char, 400> lastTiffError{"its pixels cannot be decoded"};

void keepTiffErrors()
{
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler([](const char* /*module*/, const char* format, va_list values) {
        static_cast<void>(
            std::vsnprintf(lastTiffError.data(), lastTiffError.size(), format, values));
    });
}

void requireTiff(bool hasWorked)
{
    if (!hasWorked)
        refuseDamaged("TIFF", lastTiffError.data());
}

template <typename Value>
Value tagOf(TIFF* file, std::uint32_t tag, Value value = 0)
{
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

int sampleFormatOf(Scalar scalar)
{
    const char kind = infoOf(scalar).kind;
    return kind == 'f' ? SAMPLEFORMAT_IEEEFP : (kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT);
}

struct TiffPage {
    Scalar scalar = Scalar::UChar;
    std::uint64_t height = 0;
    std::uint64_t width = 0;
    std::uint64_t channels = 3;
    unsigned orientation = ORIENTATION_TOPLEFT;
    /// Its samples are a palette's indices or YCbCr, which the library turns into RGB.
    bool needsColours = false;

    bool operator==(const TiffPage&) const = default;
};

TiffPage pageOf(TIFF* file)
{
    TiffPage page{.height = tagOf<std::uint32_t>(file, TIFFTAG_IMAGELENGTH),
                  .width = tagOf<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH),
                  .orientation = tagOf<std::uint16_t>(file, TIFFTAG_ORIENTATION)};
    const auto colours = tagOf<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    page.needsColours = colours == PHOTOMETRIC_PALETTE || colours == PHOTOMETRIC_YCBCR;
    if (page.needsColours)
        return page;
    if (colours > PHOTOMETRIC_RGB)
        throw Refusal("its colours are CMYK, Lab or a camera's raw ones. Save it as RGB or grey");
    page.channels = tagOf<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
    const unsigned bits = tagOf<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE);
    const int format = tagOf<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT);
    using enum Scalar;
    for (const Scalar scalar : {Char, UChar, Short, UShort, Int, UInt, Half, Float, Double}) {
        page.scalar = scalar;
        if (8 * infoOf(scalar).size == bits && sampleFormatOf(scalar) == format)
            return page;
    }
    throw Refusal(fmt::format("its samples of {} bits are no integers of 8, 16 or 32 bits, and no "
                              "real floats. Save it as one of those",
                              bits));
}

void readColours(TIFF* file, const TiffPage& page, std::byte* to)
{
    Bytes pixels(page.height * page.width * 4);
    // In its own orientation, nothing is flipped.
    requireTiff(TIFFReadRGBAImageOriented(file, page.width, page.height,
                                          reinterpret_cast<std::uint32_t*>(pixels.data()),
                                          static_cast<int>(page.orientation), 1) != 0);
    for (std::uint64_t pixel = 0; pixel < page.height * page.width; ++pixel)
        std::memcpy(to + 3 * pixel, pixels.data() + 4 * pixel, 3);
}

/// A strip is taken as a tile of the page's width.
void readSamples(TIFF* file, const TiffPage& page, std::byte* to, std::uint64_t sizeLimit)
{
    const bool isTiled = TIFFIsTiled(file) != 0;
    const std::uint64_t across =
        isTiled ? tagOf<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : page.width;
    const std::uint64_t down =
        isTiled ? tagOf<std::uint32_t>(file, TIFFTAG_TILELENGTH)
                : std::min<std::uint64_t>(tagOf<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP),
                                          page.height);
    const bool hasPlanes =
        tagOf<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    Array tile =
        blankPicture(page.scalar, {down, across, hasPlanes ? 1 : page.channels}, sizeLimit);
    const std::uint64_t step = tile.shape[2] * tile.element.size;
    const std::uint64_t columns = (page.width + across - 1) / across;
    const std::uint64_t inPlane = columns * ((page.height + down - 1) / down);
    for (std::uint64_t index = 0; index < inPlane * (hasPlanes ? page.channels : 1); ++index) {
        const std::uint64_t top = index % inPlane / columns * down;
        const std::uint64_t left = index % columns * across;
        const std::uint64_t rows = std::min(down, page.height - top);
        const auto size = static_cast<tmsize_t>(rows * across * step);
        const auto read = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        requireTiff(read(file, index, tile.bytes.data(), size) == size);
        for (std::uint64_t y = 0; y < rows; ++y)
            for (std::uint64_t x = 0; x < std::min(across, page.width - left); ++x)
                std::memcpy(
                    to + (((top + y) * page.width + left + x) * page.channels + index / inPlane) *
                             tile.element.size,
                    tile.bytes.data() + (y * across + x) * step, step);
    }
}

Array readTiff(const std::string& path, std::uint64_t sizeLimit)
{
    keepTiffErrors();
    const TiffFile file(TIFFOpen(path.c_str(), "r"), TIFFClose);
    requireTiff(file != nullptr);
    const TiffPage page = pageOf(file.get());
    std::vector<std::uint64_t> pages{TIFFCurrentDirOffset(file.get())};
    while (TIFFLastDirectory(file.get()) == 0) {
        requireTiff(TIFFReadDirectory(file.get()) != 0);
        const auto kind = tagOf<std::uint32_t>(file.get(), TIFFTAG_SUBFILETYPE);
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0)
            continue;
        if (pageOf(file.get()) != page)
            throw Refusal("its pages differ in size or in type. Save the one that you want alone");
        pages.push_back(TIFFCurrentDirOffset(file.get()));
    }
    Array picture = blankPicture(page.scalar,
                                 {pages.size(), page.height, page.width, page.channels}, sizeLimit);
    for (std::size_t index = 0; index < pages.size(); ++index) {
        requireTiff(TIFFSetSubDirectory(file.get(), pages[index]) != 0);
        std::byte* to = picture.at(index * page.height * page.width * page.channels);
        if (page.needsColours)
            readColours(file.get(), page, to);
        else
            readSamples(file.get(), page, to, sizeLimit);
    }
    return upright(std::move(picture), page.orientation);
}

std::string writeTiff(const Array& picture)
{
    keepTiffErrors();
    if (picture.bytes.size() > 4'000'000'000)
        throw Refusal("it is too large for a TIFF file. Save it as .npy");
    const auto height = static_cast<std::uint32_t>(picture.shape[1]);
    const auto width = static_cast<std::uint32_t>(picture.shape[2]);
    const auto channels = static_cast<std::uint32_t>(picture.shape[3]);
    const std::map<std::uint32_t, std::uint32_t> tags{
        {TIFFTAG_IMAGELENGTH, height},
        {TIFFTAG_IMAGEWIDTH, width},
        {TIFFTAG_SAMPLESPERPIXEL, channels},
        {TIFFTAG_BITSPERSAMPLE, 8 * picture.element.size},
        {TIFFTAG_SAMPLEFORMAT, sampleFormatOf(picture.element.scalar)},
        {TIFFTAG_PHOTOMETRIC, channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_ROWSPERSTRIP, 1}};
    // To link the pages, the library reads what it has written.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> temporary(std::tmpfile(), std::fclose);
    if (!temporary)
        throw Refusal("there is no room for a temporary file");
    const std::string path = fmt::format("/proc/self/fd/{}", fileno(temporary.get()));
    TiffFile file(TIFFOpen(path.c_str(), "w"), TIFFClose);
    requireTiff(file != nullptr);
    std::vector<std::byte> row(std::size_t{width} * channels * picture.element.size);
    for (std::uint64_t page = 0; page < picture.shape[0]; ++page) {
        for (const auto& [tag, value] : tags)
            TIFFSetField(file.get(), tag, value);
        if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; channels % 2 == 0)
            TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, 1, &alpha);
        for (std::uint32_t y = 0; y < height; ++y) {
            std::copy_n(picture.at((page * height + y) * width * channels), row.size(),
                        row.begin());
            requireTiff(TIFFWriteScanline(file.get(), row.data(), y, 0) == 1);
        }
        requireTiff(TIFFWriteDirectory(file.get()) == 1);
    }
    file.reset();
    return os::readBytes(path);
}

} // namespace

Codec tiff()
{
    return {readTiff, writeTiff};
}

} // namespace clyde::codecs
