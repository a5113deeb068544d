#pragma once

#include "data/arguments/buffer_spec.h"

namespace clyde {

/// The contents of any SPEC but a file's.
Array generate(const BufferSpec& spec, const Type& element);

} // namespace clyde
