#pragma once

#include "frontend/analysis/points_to.h"
#include "frontend/syntax/access.h"
#include "model/counts.h"

namespace clyde::frontend {

/// What one evaluation of the access moves; for an asynchronous copy, one element of it.
Work workOf(const Access& access, const PointsTo& pointsTo);

/// The floating-point operations and image accesses of `node` itself, without its operands'.
Work workOf(const Node& node);

} // namespace clyde::frontend
