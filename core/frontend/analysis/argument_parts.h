#pragma once

#include "frontend/syntax/syntax.h"
#include "protocol/frontend_messages.h"

#include <map>

namespace clyde::frontend {

/// What each read such as `size.x` or `grid.width` gives, of an argument that the kernel leaves as
/// it is.
std::map<const Node*, Integer> argumentPartsOf(const Function& kernel,
                                               const protocol::StepFacts& step);

} // namespace clyde::frontend
