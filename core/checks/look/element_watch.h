#pragma once

#include "frontend/instrument/rewriting.h"

// Notices the accesses to one element, which the host names at run time: see `Asked`.

namespace clyde::frontend {

/// Statements that tell the watch where the kernel's buffers lie.
std::string offerParameters(const Function& kernel);

/// Evaluates the `int` expression that `onHit` gives before each write of the element. In a trace
/// that follows races, it may be an element of local memory, whose reads count too.
void watchElement(Rewriting& rewriting,
                  const std::function<std::string(const Node&, const Function&)>& onHit);

} // namespace clyde::frontend
