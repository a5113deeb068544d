#pragma once

#include "plan/plan.h"

// What carries a result from one frame, or one repeat, to the next.
namespace clyde {

/// Refuses two buffers that are not alike.
void planSwaps(const std::vector<Swap>& swaps, Plan& plan, Report& report);

/// Warns of frames or repeats in which nothing is carried on, so that each is like the first.
void warnOfSameWork(const Launch& launch, const Plan& plan, Report& report);

} // namespace clyde
