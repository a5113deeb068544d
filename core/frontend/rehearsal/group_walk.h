#pragma once

#include "frontend/rehearsal/access_judge.h"

namespace clyde::frontend {

/// Thrown when a rehearsal takes too long even with its loops cut short.
struct RehearsalTooLong {};

/// Takes all work-items of a class of groups through the kernel, statement by statement.
void walkKernel(const Script& script, GroupNumbers& numbers, AccessJudge& judge, Effort& effort);

} // namespace clyde::frontend
