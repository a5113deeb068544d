#pragma once

#include "slow_launches.h"

#include <condition_variable>
#include <deque>

namespace clyde::layer {

/// Keeps each checked launch until it has ended, and then looks at its log. A thread does that now
/// and then. So does each call by which the program can learn that a launch has ended, before it
/// returns: whatever the program does next, the findings have left the process.
///
/// An event costs half as much as a small launch, so most of those have none. In a queue that is in
/// order, any later command tells that they have ended.
class LaunchWatch {
public:
    static LaunchWatch& get();

    /// Whether the launch must have an event of its own, if the program asks for none.
    static bool needsEvent(const PendingLaunch& launch);
    void add(PendingLaunch launch);

    /// Take it before a command is enqueued, to name the launches that come before that.
    std::uint64_t lastArrival() const { return arrivalCount_; }
    bool lacksEvents() const { return withoutOwnEvent_ > 0; }
    /// The launches of `queue` up to `arrival` will have ended when `event` has.
    void lendEvent(cl_command_queue queue, std::uint64_t arrival, cl_event event);
    /// The program is about to release it.
    void leave(cl_command_queue queue);
    /// After a call that has waited; for all launches of `queue` up to `arrival`, if that is given.
    void afterWait(cl_command_queue queue = nullptr, std::uint64_t arrival = 0);

    /// Waits for the launches so far, and has their failures told anew if they come again.
    void endPart();

    /// While there is one, a launch that has not started may be waiting for it.
    std::atomic<int> openUserEvents = 0;

private:
    using Launches = std::deque<PendingLaunch>;

    template <typename Work>
    void locked(bool mayGiveWay, Work&& work);
    void run();
    void tick(bool isBusy);
    void finish();
    void waitForAll(std::chrono::seconds patience);
    PendingLaunch* lastOf(cl_command_queue queue, std::uint64_t arrival);
    void collectEndedOf(Launches& launches);
    void retireEnded();
    void abandon(const PendingLaunch& launch, const std::string& reason);
    void forget(const PendingLaunch& launch);

    std::once_flag hasStarted_;
    int owner_ = 0;
    std::atomic<std::uint64_t> arrivalCount_ = 0;
    std::atomic<std::uint64_t> retiredCount_ = 0;
    std::atomic<std::uint64_t> withoutOwnEvent_ = 0;

    /// Guards the two below. Never held during a call to the driver.
    std::mutex arrivalsMutex_;
    std::vector<PendingLaunch> arrivals_;
    bool isAsleep_ = false;
    std::condition_variable hasWork_;

    /// Keeps the thread out of a driver that is being unloaded.
    std::mutex exitMutex_;
    bool hasExited_ = false;

    /// Guards all below.
    std::timed_mutex mutex_;
    std::vector<PendingLaunch> taken_;
    std::map<cl_command_queue, Launches> queues_;
    std::vector<PendingLaunch> ended_;
    SlowLaunches slow_;
};

} // namespace clyde::layer
