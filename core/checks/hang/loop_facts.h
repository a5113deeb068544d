#pragma once

#include "frontend/analysis/proofs.h"

// What decides whether a loop ends. A slow loop must never be blamed, so each fact here is one
// from which it follows that the loop cannot end, once the run has supplied the values.
namespace clyde::frontend {

struct LoopFacts {
    /// Null for `for (;;)`.
    const Node* condition = nullptr;
    /// What runs once on every turn.
    const Node* body = nullptr;

    /// The variables that the loop changes, and that its exits depend on. If they all come back to
    /// values that they had before, they will for ever. Nothing if more than variables matters.
    std::optional<std::vector<const Variable*>> state;
    /// The exits also read what other work-items write, so a repeat counts only if it lasts.
    bool waits = false;

    /// Set if the only exit compares a variable that moves by equal steps with a fixed bound.
    struct Counter {
        const Node* value = nullptr;
        const Node* bound = nullptr;
        /// The loop goes on while `value op bound`.
        std::string op;
    };
    std::optional<Counter> counter;
};

/// A loop statement, or a `goto` that leads backwards.
bool makesLoop(const Node& node, const Function& function);

/// Whether it counts towards a bound, as most loops do. No proof: it only spares a twin the watch.
bool seemsToEnd(const Node& loop, const Proofs& proofs);

LoopFacts factsOf(const Node& loop, const Function& function);

} // namespace clyde::frontend
