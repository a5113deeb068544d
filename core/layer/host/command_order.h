#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

// Which commands must end before which others start. It follows only what the program has asked
// for and been told, and never the order in which the driver has happened to run them.
//
// Each command keeps a vector clock of those that it waits for. A queue that is out of order is cut
// into chains, each of which is in order. What any host thread has seen end comes before all that
// is enqueued later, since locks between threads cannot be seen; so no clock needs to hold it.
namespace clyde::layer {

class QueueOrder;

/// A command, and all before it in its chain. Chain 0 stands for the whole queue.
struct Stamp {
    QueueOrder* queue = nullptr;
    std::uint64_t chain = 0;
    std::uint64_t number = 0;

    /// As far as the program has been told.
    bool hasEnded() const;
    bool covers(const Stamp& other) const
    {
        return queue == other.queue && number >= other.number &&
               (chain == 0 || chain == other.chain);
    }
};

/// A user event. What waits for it also comes after all that the host has seen end when it is set.
struct Gate {
    bool isSet = false;
};

/// A command's place in the order, or a user event's.
struct Place {
    Stamp stamp;
    std::vector<Stamp> after;
    std::vector<std::shared_ptr<Gate>> gates;

    bool follows(const Stamp& other) const;
    bool isGated() const;
    void waitFor(const Place& other);
    /// The program has been told that it has ended.
    void end() const;
};

class QueueOrder {
public:
    explicit QueueOrder(bool isInOrder) : isInOrder(isInOrder) {}

    Place add(std::span<const Place* const> waits, bool waitsForAll, bool holdsBackLater);
    /// Of all that is in it now.
    Place last();

    const bool isInOrder;

private:
    friend Stamp;
    friend Place;

    struct Chain {
        std::uint64_t last = 0;
        std::uint64_t ended = 0;
    };

    void end(const Stamp& stamp);
    bool hasEndedInChain(const Stamp& stamp) const;

    std::uint64_t count_ = 0;
    std::uint64_t endedUpTo_ = 0;
    /// What every later command waits for, and what any earlier one has waited for.
    Place barrier_;
    Place outside_;
    std::unordered_map<std::uint64_t, Chain> chains_;
    /// For each command after `endedUpTo_`, if order is free.
    std::deque<std::uint64_t> chainOf_;
};

/// Whether so much has ever been open at once that some commands were taken to be in order.
bool hasCoarsenedOrder();

inline bool Stamp::hasEnded() const
{
    return queue == nullptr || number <= queue->endedUpTo_ ||
           (chain != 0 && queue->hasEndedInChain(*this));
}

} // namespace clyde::layer
