#pragma once

namespace clyde {

/// Why a loop cannot end. `RunsLong` alone is no such reason: the loop may only be slow.
/// It is the first value of a loop's site; the others are what the loop's exits depend on.
enum class LoopVerdict { Repeats = 1, Waits, NeverFalse, StepsOver, MovesAway, RunsLong };

} // namespace clyde
