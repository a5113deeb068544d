#pragma once

#include "frontend/analysis/proofs.h"

namespace clyde::frontend {

/// Runs a step's kernel on intervals, and notes in `proofs` what it meets. False if that takes too
/// long, in which case the notes are not complete.
bool interpret(const Program& program, const protocol::StepFacts& step, Proofs& proofs);

} // namespace clyde::frontend
