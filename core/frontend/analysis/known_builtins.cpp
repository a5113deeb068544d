#include "frontend/analysis/known_builtins.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

std::optional<Interval> workItemRange(Operation operation, std::size_t axis,
                                      const protocol::StepFacts& step)
{
    const NDRange& range = step.range;
    const Integer global = range.global.at(axis);
    const Integer offset = range.offset.at(axis);
    const Integer leastGlobal = step.leastGlobal().at(axis);
    const Integer leastOffset = step.leastOffset().at(axis);
    const Interval local = range.local
                               ? Interval::only(range.local->at(axis))
                               : Interval::between(1, std::min<Integer>(global, step.maxGroupSize));
    if (operation == Operation::GlobalId)
        return Interval::between(leastOffset, offset + global - 1);
    if (operation == Operation::GlobalSize)
        return Interval::between(leastGlobal, global);
    if (operation == Operation::GlobalOffset)
        return Interval::between(leastOffset, offset);
    if (operation == Operation::LocalId)
        return Interval::between(0, local.high - 1);
    if (operation == Operation::LocalSize && step.mayBeUneven && leastGlobal < global)
        return Interval::between(1, local.high);
    if (operation == Operation::LocalSize && range.local && leastGlobal == global &&
        global % local.low != 0)
        return Interval::between(global % local.low, std::min(global, local.low));
    if (operation == Operation::LocalSize || (operation == Operation::FullLocalSize && range.local))
        return local;
    if (operation == Operation::GroupId)
        return Interval::between(0, (global - 1) / local.low);
    if (operation == Operation::GroupCount)
        return Interval::between((leastGlobal - 1) / local.high + 1, (global - 1) / local.low + 1);
    return std::nullopt;
}

} // namespace

std::optional<Interval> builtinRange(const Node& call, const std::vector<Value>& arguments,
                                     const protocol::StepFacts& step)
{
    std::vector<Interval> ranges;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Value& argument = arguments[i];
        if (!argument || !call.child(i).type->isScalarInteger())
            return std::nullopt;
        ranges.push_back(argument->range);
    }
    const Operation operation = call.builtin.operation;
    if (ranges.size() == 1 && ranges[0].isSingle() && ranges[0].isWithin(Interval::between(0, 2)))
        return workItemRange(operation, static_cast<std::size_t>(ranges[0].low), step);
    if (ranges.size() == 2 && (operation == Operation::Min || operation == Operation::Max))
        return apply(operation == Operation::Min ? "min" : "max", ranges[0], ranges[1], 0);
    // Undefined when its bounds cross.
    if (ranges.size() == 3 && operation == Operation::Clamp && ranges[1].high <= ranges[2].low) {
        const auto raised = apply("max", ranges[0], ranges[1], 0);
        return raised ? apply("min", *raised, ranges[2], 0) : raised;
    }
    const Interval narrow = Interval::between(-(1 << 23), (1 << 23) - 1);
    if (ranges.size() < 2 || !ranges[0].isWithin(narrow) || !ranges[1].isWithin(narrow))
        return std::nullopt;
    const auto product = apply("*", ranges[0], ranges[1], 0);
    if (product && ranges.size() == 3 && operation == Operation::Mad24)
        return apply("+", *product, ranges[2], 0);
    return operation == Operation::Mul24 ? product : std::nullopt;
}

} // namespace clyde::frontend
