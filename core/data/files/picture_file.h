#pragma once

#include "data/files/conform.h"

// JPEG, TIFF and OpenEXR, which are named by `format` as "jpeg", "tiff" and "exr".
namespace clyde {

namespace os {
class OutputFile;
}

/// Upright, as height x width, with a third axis for several channels. The pages of a TIFF file add
/// a first axis, and are then plain numbers and no picture.
FileData readPicture(const std::string& path, const std::string& format, std::uint64_t sizeLimit);

/// JPEG takes what PNG's 8 bits do. The others keep every value.
void writePicture(os::OutputFile& file, const std::string& format, const std::string& name,
                  const Array& array);

} // namespace clyde
