#pragma once

#include "frontend/instrument/rewriting.h"

namespace clyde::frontend {

/// Adds a pass's sites and edits. The pass's folder defines it.
template <Pass>
void instrument(Rewriting& rewriting);

#define CLYDE_PASS(Name, ...)                                                                      \
    template <>                                                                                    \
    void instrument<Pass::Name>(Rewriting & rewriting);
#include "model/checks.def"

} // namespace clyde::frontend
