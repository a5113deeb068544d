#pragma once

#include "checks/races/touches.h"

namespace clyde::frontend {

/// Makes each asynchronous copy a set of accesses that last until its own event is waited for.
/// Call it before the barriers are counted.
void watchCopies(Rewriting& rewriting, const ShadowPlan& plan, Touches& touches);

} // namespace clyde::frontend
