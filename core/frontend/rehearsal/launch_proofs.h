#pragma once

#include "frontend/rehearsal/rehearsal.h"

namespace clyde::frontend {

/// All that can be proved for one rewriting.
struct LaunchProofs {
    LaunchProofs(const Program& program, const protocol::Rewrite& request);

    /// Requests with equal keys have the same proofs.
    static std::string keyOf(const protocol::Rewrite& request);

    Proofs proofs;
    Rehearsal rehearsal;
};

} // namespace clyde::frontend
