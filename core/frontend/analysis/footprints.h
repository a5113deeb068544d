#pragma once

#include "frontend/syntax/access.h"
#include "protocol/frontend_messages.h"

// Finds the bytes of its buffers that one launch reads and writes.
//
// The kernel is run once for all its work-items, on sums of multiples of the ids and of loop
// counters. A guard that bounds one of these narrows its range, so the footprint stays exact. Any
// other guard, or an address of another form, gives a footprint that is too large, and says so.
namespace clyde::frontend {

protocol::Footprints footprintsOf(const Program& program, const protocol::StepFacts& step);

/// The offset and the size of each lane that an access chooses, or else of all of it.
std::vector<std::pair<std::uint64_t, std::uint64_t>> partsOf(const Access& access);

} // namespace clyde::frontend
