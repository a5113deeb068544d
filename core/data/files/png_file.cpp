#include "data/files/png_file.h"

#include "data/files/buffer_target.h"
#include "data/files/picture_samples.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <fmt/core.h>
#include <png.h>

namespace clyde {
namespace {

/// Owns libpng's state. Its errors arrive as exceptions, which unwind through its C frames.
struct PngCodec {
    PngCodec(std::string name, bool isReading) : name(std::move(name)), isReading(isReading)
    {
        const auto onError = [](png_structp failed, png_const_charp message) {
            const auto* self = static_cast<const PngCodec*>(png_get_error_ptr(failed));
            throw Refusal(fmt::format(
                fmt::runtime(self->isReading ? "{} is not a whole PNG file ({}): save it again"
                                             : "`{}` cannot be written as a PNG file ({})"),
                self->name, message));
        };
        const auto onWarning = [](png_structp, png_const_charp) {};
        png = (isReading ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, this, onError, onWarning);
        info = png_create_info_struct(png);
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;
    ~PngCodec()
    {
        if (isReading)
            png_destroy_read_struct(&png, &info, nullptr);
        else
            png_destroy_write_struct(&png, &info);
    }

    std::string name;
    bool isReading;
    png_structp png = nullptr;
    png_infop info = nullptr;
};

std::vector<png_bytep> rowsOf(Bytes& bytes, std::uint64_t height)
{
    std::vector<png_bytep> rows(height);
    for (std::uint64_t y = 0; y < height; ++y)
        rows[y] = reinterpret_cast<png_bytep>(bytes.data() + y * (bytes.size() / height));
    return rows;
}

} // namespace

FileData readPng(const std::string& path, std::uint64_t sizeLimit)
{
    os::InputFile file(path);
    PngCodec codec(path, true);
    png_set_read_fn(codec.png, &file, [](png_structp png, png_bytep data, std::size_t size) {
        static_cast<os::InputFile*>(png_get_io_ptr(png))
            ->read(std::as_writable_bytes(std::span(data, size)));
    });
    png_read_info(codec.png, codec.info);
    const std::uint64_t width = png_get_image_width(codec.png, codec.info);
    const std::uint64_t height = png_get_image_height(codec.png, codec.info);
    constexpr std::uint64_t bestDeflateRatio = 1032;
    if (png_get_rowbytes(codec.png, codec.info) * height > file.size() * bestDeflateRatio)
        throw Refusal(fmt::format("{} is cut short or damaged: it claims {} x {} pixels, which "
                                  "cannot fit in its {}",
                                  path, width, height, sizeInWords(file.size())));

    const bool hasPalette = png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE;
    const unsigned bits = hasPalette ? 8 : png_get_bit_depth(codec.png, codec.info);
    const bool hasKey = !hasPalette && png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) != 0;
    png_set_expand(codec.png);
    png_set_swap(codec.png);
    png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);
    const bool isWide = png_get_bit_depth(codec.png, codec.info) == 16;
    Array array{Type::of(isWide ? Scalar::UShort : Scalar::UChar), {height, width}};
    if (const unsigned channels = png_get_channels(codec.png, codec.info); channels > 1)
        array.shape.push_back(channels);
    array.bytes = os::allocateForFilling(checkedSize(array.shape, array.element.size, sizeLimit));
    png_read_image(codec.png, rowsOf(array.bytes, height).data());
    // libpng has widened a grey of fewer bits by repeating them.
    if (bits < 8)
        for (std::byte& sample : array.bytes.span())
            sample >>= 8 - bits;
    return {.path = path,
            .array = std::move(array),
            .unit = static_cast<double>((1U << bits) - 1),
            .hasAddedAlpha = hasKey};
}

void writePng(os::OutputFile& file, const std::string& name, const Array& array)
{
    const bool isWide = array.element.scalar == Scalar::UShort;
    Array samples = displaySamples(name, array, "PNG", isWide);
    const Shape& shape = samples.shape;

    PngCodec codec(name, false);
    png_set_write_fn(
        codec.png, &file,
        [](png_structp png, png_bytep data, std::size_t size) {
            static_cast<os::OutputFile*>(png_get_io_ptr(png))
                ->write(std::as_bytes(std::span(data, size)));
        },
        [](png_structp) {});
    constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                     PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    png_set_IHDR(codec.png, codec.info, static_cast<png_uint_32>(shape[1]),
                 static_cast<png_uint_32>(shape[0]), isWide ? 16 : 8, colourTypes.at(shape[2] - 1),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
    png_set_swap(codec.png);
    png_write_image(codec.png, rowsOf(samples.bytes, shape[0]).data());
    png_write_end(codec.png, nullptr);
}

} // namespace clyde
