#include "data/files/picture_file.h"

#include "data/files/codec_helper.h"
#include "data/files/picture_samples.h"
#include "model/finding.h"
#include "os/files.h"

#include <cmath>
#include <fmt/core.h>

namespace clyde {

FileData readPicture(const std::string& path, const std::string& format, std::uint64_t sizeLimit)
{
    const os::InputFile mustBeRegular(path);
    FileData data{path, askCodecs({"read", format, path, std::to_string(sizeLimit)},
                                  path + " cannot be read")};
    Shape& shape = data.array.shape;
    const std::uint64_t pages = shape.at(0);
    const std::uint64_t channels = shape.at(3);
    if (channels == 1)
        shape.pop_back();
    if (pages == 1)
        shape.erase(shape.begin());
    const ScalarInfo& scalar = infoOf(data.array.element.scalar);
    const int bits = static_cast<int>(8 * scalar.size) - (scalar.kind == 'i' ? 1 : 0);
    if (pages == 1 && channels <= 4)
        data.unit = scalar.kind == 'f' ? 1 : std::ldexp(1.0, bits) - 1;
    return data;
}

void writePicture(os::OutputFile& file, const std::string& format, const std::string& name,
                  const Array& array)
{
    Array samples =
        format == "jpeg" ? displaySamples(name, array, "JPEG", false) : exactSamples(name, array);
    const std::uint64_t rows = samples.shape[0];
    const Shape& shape = array.shape;
    const bool isVolume =
        shape.size() > 2 && shape[0] * shape[1] == rows && shape[2] == samples.shape[1];
    const std::uint64_t pages = format == "tiff" && isVolume ? shape[0] : 1;
    samples.shape = {pages, rows / pages, samples.shape[1], samples.shape[2]};
    file.write(askCodecs({"write", format}, fmt::format("`{}` cannot be written", name), &samples)
                   .bytes.span());
}

} // namespace clyde
