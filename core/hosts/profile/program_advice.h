#pragma once

#include "hosts/profile/program_times.h"
#include "hosts/stack_names.h"

namespace clyde {

/// With the most time at stake first.
std::vector<ProgramTimes::Advice> adviceFor(const ProgramCalls& program, StackNames& stacks);

} // namespace clyde
