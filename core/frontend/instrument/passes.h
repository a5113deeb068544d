#pragma once

#include "frontend/instrument/rewriting.h"

// One pass for each check. A later pass wraps an earlier one, so they run in this order: those
// that read an operand a second time come before the bounds check, which then guards that too.
namespace clyde::frontend {

void addCounts(Rewriting& rewriting);
void addLook(Rewriting& rewriting);
void addTrace(Rewriting& rewriting);
void addNanCheck(Rewriting& rewriting);
void addDivisionCheck(Rewriting& rewriting);
void addRaceCheck(Rewriting& rewriting);
void addImageCheck(Rewriting& rewriting);
void addBoundsCheck(Rewriting& rewriting);
/// Always runs: without the check it drops the assertions, and `PRINT` works either way.
void addAssertions(Rewriting& rewriting);
/// For the second run after a timeout.
void addLoopWatch(Rewriting& rewriting);
/// Last, once all sites are known.
void addScreens(Rewriting& rewriting);

} // namespace clyde::frontend
