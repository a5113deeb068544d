#pragma once

#include "frontend/analysis/abstract_state.h"
#include "protocol/frontend_messages.h"

namespace clyde::frontend {

/// The exact range of a built-in's integer result in this launch, where one is known.
std::optional<Interval> builtinRange(const Node& call, const std::vector<Value>& arguments,
                                     const protocol::StepFacts& step);

} // namespace clyde::frontend
