#pragma once

#include "hosts/profile/program_calls.h"
#include "hosts/stack_names.h"
#include "model/timeline.h"

namespace clyde {

Timeline timelineOf(const ProgramCalls& program, StackNames& stacks);

} // namespace clyde
