#pragma once

#include "model/array.h"

// The formats of clyde-codecs. A picture is pages x height x width x channels of one scalar type.
// Each function refuses with the cause alone; the caller names the file.
namespace clyde::codecs {

struct Codec {
    Array (*read)(const std::string& path, std::uint64_t sizeLimit) = nullptr;
    /// Gives the bytes of the file.
    std::string (*write)(const Array& picture) = nullptr;
};

Codec jpeg();
Codec tiff();
Codec exr();

/// The bytes of one .npy file in a .npz file; with no name, of its only one.
Array unzipArray(const std::string& path, const std::string& name, std::uint64_t sizeLimit);

} // namespace clyde::codecs
