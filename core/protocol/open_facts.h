#pragma once

#include "protocol/frontend_messages.h"

namespace clyde::protocol {

/// The facts of one launch, with its sizes and scalars let go, so that they hold for nearly all
/// launches that pass the same kinds of memory.
StepFacts openFacts(StepFacts facts, const Signature& kernel, bool keepsLocalSize);

/// Whether a launch is among those that `condition` stands for. Every launch asks this.
inline bool covers(const StepFacts& condition, const StepFacts& launch)
{
    // Right for signed numbers too, since it wraps.
    const auto isBetween = [](std::uint64_t value, std::uint64_t least, std::uint64_t most) {
        return value - least <= most - least;
    };
    const NDRange& range = condition.range;
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (!isBetween(launch.range.global[axis], condition.leastGlobal()[axis],
                       range.global[axis]) ||
            !isBetween(launch.range.offset[axis], condition.leastOffset()[axis],
                       range.offset[axis]))
            return false;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        if (condition.arguments[i] &&
            !isBetween(*launch.arguments[i], *condition.leastArguments()[i],
                       *condition.arguments[i]))
            return false;
    return range.dimensions == launch.range.dimensions &&
           (!range.local || range.local == launch.range.local) &&
           (condition.mayBeUneven || !launch.mayBeUneven) && condition.aliases == launch.aliases &&
           condition.buffers == launch.buffers;
}

} // namespace clyde::protocol
