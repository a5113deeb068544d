#include "data/codecs/codecs.h"
#include "data/codecs/picture.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

#include <libexif/exif-data.h>
#include <memory>
#include <turbojpeg.h>

namespace clyde::codecs {
namespace {

using JpegHandle = std::unique_ptr<void, decltype(&tjDestroy)>;

unsigned exifOrientation(const std::string& path)
{
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_file(path.c_str()), exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
               ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
               : 1;
}

/// Cameras write such files, and their pixels are whole.
bool isHarmless(std::string_view warning)
{
    return contains(warning, "extraneous bytes before marker") ||
           contains(warning, "Invalid SOS parameters") || contains(warning, "JFIF revision");
}

Array readJpeg(const std::string& path, std::uint64_t sizeLimit)
{
    const std::string file = os::readBytes(path);
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const JpegHandle header(tjInitDecompress(), tjDestroy);
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int colours = 0;
    // Its error may be a mere warning, so the size tells whether it has worked.
    tjDecompressHeader3(header.get(), bytes, file.size(), &width, &height, &subsampling, &colours);
    if (width < 1 || height < 1)
        refuseDamaged("JPEG", file.empty() ? "it is empty" : tjGetErrorStr2(header.get()));
    if (colours == TJCS_CMYK || colours == TJCS_YCCK)
        throw Refusal("its colours are CMYK. Save it as RGB");
    const bool isGrey = colours == TJCS_GRAY;
    Array picture = blankPicture(
        Scalar::UChar,
        {1, static_cast<unsigned>(height), static_cast<unsigned>(width), isGrey ? 1U : 3U},
        sizeLimit);
    // The library only warns of a file that is cut short, and would fill the rest with grey.
    for (const int flags : {TJFLAG_STOPONWARNING, 0}) {
        const JpegHandle jpeg(tjInitDecompress(), tjDestroy);
        if (tjDecompress2(jpeg.get(), bytes, file.size(),
                          reinterpret_cast<unsigned char*>(picture.bytes.data()), width, 0, height,
                          isGrey ? TJPF_GRAY : TJPF_RGB, flags | TJFLAG_LIMITSCANS) == 0)
            break;
        if (const std::string cause = tjGetErrorStr2(jpeg.get()); !isHarmless(cause))
            refuseDamaged("JPEG", cause);
    }
    return upright(std::move(picture), exifOrientation(path));
}

std::string writeJpeg(const Array& picture)
{
    constexpr int quality = 95;
    const std::uint64_t channels = picture.shape[3];
    if (channels == 2)
        throw Refusal("JPEG holds grey or RGB, and this has two channels. Save it as .png or .tif");
    if (picture.shape[1] > 65500 || picture.shape[2] > 65500)
        throw Refusal("JPEG holds at most 65,500 pixels a side. Save it as .png or .tif");
    const JpegHandle jpeg(tjInitCompress(), tjDestroy);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int status =
        tjCompress2(jpeg.get(), reinterpret_cast<const unsigned char*>(picture.bytes.data()),
                    static_cast<int>(picture.shape[2]), 0, static_cast<int>(picture.shape[1]),
                    channels == 1 ? TJPF_GRAY : (channels == 3 ? TJPF_RGB : TJPF_RGBX), &bytes,
                    &size, channels == 1 ? TJSAMP_GRAY : TJSAMP_444, quality, TJFLAG_ACCURATEDCT);
    const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
    if (status != 0)
        throw Refusal(tjGetErrorStr2(jpeg.get()));
    return {reinterpret_cast<const char*>(bytes), size};
}

} // namespace

Codec jpeg()
{
    return {readJpeg, writeJpeg};
}

} // namespace clyde::codecs
