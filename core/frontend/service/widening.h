#pragma once

#include "frontend/syntax/source_map.h"
#include "frontend/syntax/syntax.h"
#include "protocol/frontend_messages.h"

namespace clyde::frontend {

/// Turns the facts of one launch into a condition: ranges of sizes, scalars and buffer lengths in
/// which the same twin is right. Each fact in turn is let go as far as the rewritten text stays the
/// same, so the condition holds for whatever a pass has concluded from it.
protocol::StepFacts widenFacts(const Program& program, const SourceMap& map,
                               const protocol::Rewrite& request);

} // namespace clyde::frontend
