#pragma once

#include "layer.h"

// Tells work that a program has done before. Any thread may call these.
namespace clyde::layer {

/// `target` and `offset` say where the bytes go.
bool isRepeatedUpload(const void* target, std::uint64_t offset, std::string_view bytes);

bool isRepeatedBuild(cl_program program, std::span<const cl_device_id> devices,
                     const char* options);

} // namespace clyde::layer
