#include "host/command_order.h"

#include <algorithm>

namespace clyde::layer {
namespace {

constexpr std::size_t mostStamps = 256;
constexpr std::size_t mostOpenCommands = 1U << 18U;

bool hasCoarsened = false;

void addStamp(std::vector<Stamp>& stamps, Stamp stamp)
{
    if (stamp.hasEnded() ||
        std::ranges::any_of(stamps, [&](const Stamp& known) { return known.covers(stamp); }))
        return;
    if (stamps.size() >= mostStamps && stamp.chain != 0) {
        hasCoarsened = true;
        stamp.chain = 0;
    }
    std::erase_if(stamps, [&](const Stamp& known) { return stamp.covers(known); });
    stamps.push_back(stamp);
}

void dropEnded(Place& place)
{
    std::erase_if(place.after, [](const Stamp& stamp) { return stamp.hasEnded(); });
    std::erase_if(place.gates, [](const auto& gate) { return gate->isSet; });
}

} // namespace

bool QueueOrder::hasEndedInChain(const Stamp& stamp) const
{
    const auto found = chains_.find(stamp.chain);
    return found != chains_.end() && stamp.number <= found->second.ended;
}

bool Place::follows(const Stamp& other) const
{
    return stamp.covers(other) || other.hasEnded() ||
           std::ranges::any_of(after, [&](const Stamp& known) { return known.covers(other); });
}

bool Place::isGated() const
{
    return std::ranges::any_of(gates, [](const auto& gate) { return !gate->isSet; });
}

void Place::waitFor(const Place& other)
{
    addStamp(after, other.stamp);
    for (const Stamp& each : other.after)
        addStamp(after, each);
    for (const auto& gate : other.gates)
        if (!gate->isSet && std::ranges::find(gates, gate) == gates.end())
            gates.push_back(gate);
}

void Place::end() const
{
    if (stamp.queue != nullptr)
        stamp.queue->end(stamp);
    for (const Stamp& each : after)
        each.queue->end(each);
}

Place QueueOrder::add(std::span<const Place* const> waits, bool waitsForAll, bool holdsBackLater)
{
    dropEnded(barrier_);
    if (isInOrder) {
        for (const Place* wait : waits)
            barrier_.waitFor(*wait);
        return {{this, 0, ++count_}, barrier_.after, barrier_.gates};
    }
    Place place = waitsForAll ? last() : barrier_;
    place.stamp = {this, waitsForAll ? 0 : count_ + 1, ++count_};
    for (const Place* wait : waits) {
        place.waitFor(*wait);
        const auto chain = chains_.find(wait->stamp.chain);
        if (wait->stamp.queue == this && chain != chains_.end() &&
            chain->second.last == wait->stamp.number)
            place.stamp.chain = wait->stamp.chain;
    }
    chainOf_.push_back(place.stamp.chain);
    if (place.stamp.chain != 0)
        chains_[place.stamp.chain].last = count_;
    Place outside{{}, place.after, place.gates};
    std::erase_if(outside.after, [this](const Stamp& stamp) { return stamp.queue == this; });
    dropEnded(outside_);
    outside_.waitFor(outside);
    if (holdsBackLater)
        barrier_.waitFor(place);
    if (chainOf_.size() > mostOpenCommands) {
        hasCoarsened = true;
        end({this, 0, endedUpTo_ + 1});
    }
    return place;
}

Place QueueOrder::last()
{
    Place place = isInOrder ? barrier_ : outside_;
    place.stamp = {this, 0, count_};
    return place;
}

void QueueOrder::end(const Stamp& stamp)
{
    if (isInOrder) {
        endedUpTo_ = std::max(endedUpTo_, stamp.number);
        return;
    }
    if (const auto chain = chains_.find(stamp.chain); chain != chains_.end())
        chain->second.ended = std::max(chain->second.ended, stamp.number);
    for (; !chainOf_.empty(); chainOf_.pop_front()) {
        const Stamp first{this, chainOf_.front(), endedUpTo_ + 1};
        if (!stamp.covers(first) && !first.hasEnded())
            break;
        ++endedUpTo_;
        if (first.chain != 0 && chains_[first.chain].last == first.number)
            chains_.erase(first.chain);
    }
}

bool hasCoarsenedOrder()
{
    return hasCoarsened;
}

} // namespace clyde::layer
