#pragma once

#include "frontend/syntax/source_map.h"
#include "frontend/syntax/syntax.h"
#include "protocol/frontend_messages.h"

namespace clyde::frontend {

// This proves nothing, and no check is left out because of it. It errs the other way: it warns only
// where a condition plainly differs within a group.

/// A warning for each barrier or other call of a whole group that stands under a condition, or
/// after a jump, that plainly depends on the work-item's id. What only may depend on it, such as
/// `id / 64` or a value read from memory, is left to the run. `steps` tell along which axes
/// a group is one work-item thick.
std::vector<Finding> findDivergentBarriers(const Program& program, const SourceMap& map,
                                           const std::vector<protocol::StepFacts>& steps = {});

} // namespace clyde::frontend
