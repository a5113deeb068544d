#include "frontend/analysis/id_sums.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

enum Counter : std::size_t { Global = 0, Local = 3, Group = 6, FirstOfLoops = 9 };

/// Keeps every product below within 128 bits.
constexpr Integer largest = Integer{1} << 56U;

bool isTooLarge(Integer value)
{
    return value > largest || value < -largest;
}

Integer dividedDown(Integer value, Integer by)
{
    return value / by - (value % by < 0 ? 1 : 0);
}

} // namespace

MaybeSum plus(MaybeSum a, const MaybeSum& b, Integer times)
{
    if (!a || !b || b->parameter || isTooLarge(times) || isTooLarge(b->constant))
        return std::nullopt;
    a->constant += b->constant * times;
    for (const auto& [counter, factor] : b->factors) {
        a->factors[counter] += factor * times;
        if (isTooLarge(a->factors[counter]))
            return std::nullopt;
    }
    std::erase_if(a->factors, [](const auto& entry) { return entry.second == 0; });
    return isTooLarge(a->constant) ? std::nullopt : a;
}

Arrivals::Arrivals(const NDRange& range) : range_(&range)
{
    for (std::size_t counter = 0; counter < FirstOfLoops; ++counter)
        counters_.push_back(wholeRangeOf(counter));
}

Interval Arrivals::wholeRangeOf(std::size_t counter) const
{
    const std::size_t axis = counter % 3;
    if (counter < Local)
        return Interval::between(range_->offset.at(axis),
                                 Integer{range_->offset.at(axis)} + range_->global.at(axis) - 1);
    const Size3 counts =
        counter < Group ? range_->local.value_or(Size3{1, 1, 1}) : range_->groups();
    return Interval::between(0, counts.at(axis) - 1);
}

MaybeSum Arrivals::workItemValue(Operation operation, std::size_t axis) const
{
    if (operation == Operation::GlobalId)
        return IdSum{0, {{Global + axis, 1}}};
    if (operation == Operation::GlobalSize)
        return IdSum{range_->global.at(axis)};
    if (operation == Operation::GlobalOffset)
        return IdSum{range_->offset.at(axis)};
    if (!range_->local || range_->isUneven())
        return std::nullopt;
    if (operation == Operation::LocalId || operation == Operation::GroupId)
        return IdSum{0, {{(operation == Operation::LocalId ? Local : Group) + axis, 1}}};
    if (operation == Operation::LocalSize || operation == Operation::FullLocalSize)
        return IdSum{range_->local->at(axis)};
    return operation == Operation::GroupCount ? MaybeSum(IdSum{range_->groups().at(axis)})
                                              : std::nullopt;
}

IdSum Arrivals::addCounter(Integer turns)
{
    isReached = isReached && turns > 0;
    counters_.push_back(Interval::between(0, std::max<Integer>(turns, 1) - 1));
    return {0, {{counters_.size() - 1, 1}}};
}

IdSum Arrivals::simplified(IdSum sum) const
{
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto local = sum.factors.find(Local + axis);
        const auto group = sum.factors.find(Group + axis);
        if (local == sum.factors.end() || group == sum.factors.end())
            continue;
        const Integer size = range_->local->at(axis);
        const IdSum zero{-Integer{range_->offset.at(axis)},
                         {{Global + axis, 1}, {Local + axis, -1}, {Group + axis, -size}}};
        if (group->second == local->second * size)
            sum = plus(sum, zero, local->second).value_or(sum);
    }
    return sum;
}

Interval Arrivals::rangeOf(const IdSum& sum) const
{
    Integer low = sum.constant;
    Integer high = sum.constant;
    for (const auto& [counter, factor] : sum.factors) {
        const Interval& range = counters_.at(counter);
        low += factor * (factor > 0 ? range.low : range.high);
        high += factor * (factor > 0 ? range.high : range.low);
    }
    return Interval::between(low, high);
}

Box Arrivals::boxOf(const IdSum& address, std::uint64_t size) const
{
    Integer first = address.constant;
    std::vector<Box::Step> steps;
    for (const auto& [counter, factor] : address.factors) {
        const Interval& range = counters_.at(counter);
        first += factor * range.low;
        steps.push_back({static_cast<std::int64_t>(factor),
                         static_cast<std::int64_t>(range.high - range.low + 1)});
    }
    return Box::of(static_cast<std::int64_t>(first), static_cast<std::int64_t>(size), steps);
}

bool Arrivals::fills(const IdSum& address) const
{
    const auto matters = [&](std::size_t counter) {
        return address.factors.contains(counter) ||
               !wholeRangeOf(counter).isWithin(counters_[counter]);
    };
    // The global id is not free of the other two.
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (matters(Global + axis) && (matters(Local + axis) || matters(Group + axis)))
            return false;
    return isExact;
}

void Arrivals::keepUpToZero(const MaybeSum& sum)
{
    if (!sum || sum->parameter) {
        isExact = false;
        return;
    }
    const Interval range = rangeOf(*sum);
    isReached = isReached && range.low <= 0;
    if (range.high <= 0 || !isReached)
        return;
    if (sum->factors.size() > 1) {
        isExact = false;
        return;
    }
    const auto [counter, factor] = *sum->factors.begin();
    Interval& kept = counters_.at(counter);
    kept = factor > 0 ? Interval::between(kept.low, dividedDown(-sum->constant, factor))
                      : Interval::between(-dividedDown(-sum->constant, -factor), kept.high);
}

void Arrivals::add(const Arrivals& others)
{
    if (!isReached)
        *this = others;
    else if (others.isReached) {
        isExact = false;
        for (std::size_t i = 0; i < std::min(counters_.size(), others.counters_.size()); ++i)
            counters_[i] = Interval::between(std::min(counters_[i].low, others.counters_[i].low),
                                             std::max(counters_[i].high, others.counters_[i].high));
    }
}

} // namespace clyde::frontend
