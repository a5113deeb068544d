#pragma once

#include "model/array.h"

// A buffer as a picture's samples: height x width x channels, with red first. Each refuses a buffer
// that is no picture.
namespace clyde {

/// In the buffer's own type.
Array exactSamples(const std::string& name, const Array& array);

/// Of 8 bits, or of 16 if `isWide`. Floats from 0 to 1 fill that range, and are clamped; an integer
/// beyond it is refused. `format` names the kind of file.
Array displaySamples(const std::string& name, const Array& array, std::string_view format,
                     bool isWide);

} // namespace clyde
