#pragma once

#include "frontend/instrument/rewriting.h"

// Notices the accesses to one element, which the host names at run time: see `protocol::Asked`.

namespace clyde::frontend {

/// A statement that tells the watch where this parameter's or variable's memory lies.
std::string offerToWatch(const Variable& object);

/// Evaluates the `int` expression that `onHit` gives before each write of the element. If the
/// request follows races, it may be an element of local memory, whose reads count too.
void watchElement(Rewriting& rewriting,
                  const std::function<std::string(const Node&, const Function&)>& onHit);

} // namespace clyde::frontend
