#pragma once

#include "frontend/instrument/rewriting.h"

namespace clyde::frontend {

struct CapturedOperands {
    std::vector<Recorded> values;
    /// To evaluate before the condition each time; empty, or ends with a comma.
    std::string reset;
};

/// Keeps the values that explain a condition: what it compares or passes to a function, and the
/// variables that those are made of. Each is still evaluated once, and only if it was before.
CapturedOperands captureOperands(Rewriting& rewriting, const Node& condition);

} // namespace clyde::frontend
