#pragma once

#include "frontend/syntax/syntax.h"

namespace clyde::frontend {

/// Each kernel's signature, with what its body tells about how to launch it.
std::vector<Signature> signaturesOf(const Program& program, const SourceMap& map);

} // namespace clyde::frontend
