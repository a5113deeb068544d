#include "launch_watch.h"

#include "connection.h"
#include "log_reading.h"
#include "os/own_process.h"
#include "runtime/error_names.h"

#include <thread>

namespace clyde::layer {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t launchesOfBatch = 128;

/// The queue must not have been released.
void endWithEvent(std::deque<PendingLaunch>& launches)
{
    if (launches.empty() || launches.back().event != nullptr || launches.back().hasEnded)
        return;
    driver.clEnqueueMarker(launches.back().queue, &launches.back().event);
    driver.clFlush(launches.back().queue);
}

} // namespace

LaunchWatch& LaunchWatch::get()
{
    static auto* const watch = new LaunchWatch;
    return *watch;
}

bool LaunchWatch::needsEvent(const PendingLaunch& launch)
{
    // Only its own event tells that it is this launch which takes long.
    const bool mayBeSlow = launch.twin->mayHang || launch.number <= 16 ||
                           launch.range.items() > 1U << 20U ||
                           layer().settings.twins->enforcesTimeLimit;
    return mayBeSlow || !launch.isInOrder || launch.stamp % launchesOfBatch == 0;
}

/// Skips the work if a driver's callback has come back in here from inside one of our own calls.
template <typename Work>
void LaunchWatch::locked(bool mayGiveWay, Work&& work)
{
    thread_local bool isInside = false;
    if (retiredCount_ == arrivalCount_ || std::exchange(isInside, true))
        return;
    if (std::unique_lock lock(mutex_, std::try_to_lock);
        lock || (!mayGiveWay && lock.try_lock_for(20s))) {
        std::unique_lock arriving(arrivalsMutex_);
        taken_.swap(arrivals_);
        arriving.unlock();
        for (PendingLaunch& launch : taken_)
            queues_[launch.queue].push_back(std::move(launch));
        taken_.clear();
        work();
    }
    isInside = false;
}

void LaunchWatch::add(PendingLaunch launch)
{
    std::call_once(hasStarted_, [this] {
        owner_ = os::processId();
        os::startQuietThread([this] { run(); });
        // After the driver's own, so it runs before them.
        static_cast<void>(std::atexit([] { get().finish(); }));
    });
    ++launch.tally->begun;
    if (launch.hasOwnEvent = launch.event != nullptr; !launch.hasOwnEvent)
        ++withoutOwnEvent_;
    std::unique_lock lock(arrivalsMutex_);
    const std::uint64_t arrival = launch.arrival = ++arrivalCount_;
    arrivals_.push_back(std::move(launch));
    if (std::exchange(isAsleep_, false))
        hasWork_.notify_one();
    lock.unlock();
    if (arrival % launchesOfBatch == 0)
        locked(true, [this] { retireEnded(); });
}

PendingLaunch* LaunchWatch::lastOf(cl_command_queue queue, std::uint64_t arrival)
{
    const auto launches = queues_.find(queue);
    if (launches == queues_.end())
        return nullptr;
    const auto after =
        std::ranges::upper_bound(launches->second, arrival, {}, &PendingLaunch::arrival);
    return after == launches->second.begin() ? nullptr : &after[-1];
}

void LaunchWatch::lendEvent(cl_command_queue queue, std::uint64_t arrival, cl_event event)
{
    locked(false, [&] {
        if (PendingLaunch* last = lastOf(queue, arrival); last != nullptr && last->event == nullptr)
            driver.clRetainEvent(last->event = event);
    });
}

void LaunchWatch::leave(cl_command_queue queue)
{
    locked(false, [&] { endWithEvent(queues_[queue]); });
}

void LaunchWatch::afterWait(cl_command_queue queue, std::uint64_t arrival)
{
    locked(false, [&] {
        if (PendingLaunch* last = lastOf(queue, arrival); last != nullptr && last->event == nullptr)
            last->hasEnded = true;
        retireEnded();
    });
}

/// A command from another thread makes NVIDIA's driver slower over the launches that follow. So a
/// program that is busy launching is left alone, unless one of its other queues may be stuck.
void LaunchWatch::tick(bool isBusy)
{
    locked(false, [&] {
        if (isBusy && std::ranges::count_if(
                          queues_, [](const auto& entry) { return !entry.second.empty(); }) < 2)
            return;
        retireEnded();
        std::vector<const PendingLaunch*> firsts;
        for (auto& [handle, launches] : queues_) {
            if (!isBusy)
                endWithEvent(launches);
            auto first = std::ranges::find(launches, true, &PendingLaunch::hasOwnEvent);
            for (int left = 16; first != launches.end() && left > 0; ++first) {
                firsts.push_back(&*first);
                left = first->isInOrder ? 0 : left - 1;
            }
        }
        slow_.look(std::move(firsts), openUserEvents > 0);
    });
}

void LaunchWatch::run()
{
    for (std::uint64_t turn = 0;; ++turn) {
        const std::uint64_t before = retiredCount_;
        std::this_thread::sleep_for(10ms);
        const bool isBusy = retiredCount_ != before;
        if (isBusy && turn % 16 != 0)
            continue;
        if (std::unique_lock lock(arrivalsMutex_); retiredCount_ == arrivalCount_) {
            isAsleep_ = true;
            hasWork_.wait(lock, [this] { return !isAsleep_; });
            continue;
        }
        const std::lock_guard lock(exitMutex_);
        if (hasExited_)
            return;
        tick(isBusy);
    }
}

/// A program need not wait for its last launches.
void LaunchWatch::finish()
{
    if (os::processId() != owner_)
        return;
    const std::lock_guard lock(exitMutex_);
    hasExited_ = true;
    waitForAll(2s);
}

void LaunchWatch::endPart()
{
    waitForAll(600s);
    KernelTwins::startPart();
    if (const std::lock_guard lock(mutex_); retiredCount_ == arrivalCount_)
        forgetToldFailures();
}

void LaunchWatch::waitForAll(std::chrono::seconds patience)
{
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (tick(false); retiredCount_ < arrivalCount_ && openUserEvents == 0 &&
                      std::chrono::steady_clock::now() < deadline;
         tick(false))
        std::this_thread::sleep_for(1ms);
}

void LaunchWatch::collectEndedOf(Launches& launches)
{
    auto end = launches.begin();
    if (!launches.empty() && !launches[0].isInOrder) {
        // Where order is free, those that run are still among the first.
        end = std::stable_partition(
            end, end + std::min<std::ptrdiff_t>(std::ssize(launches), 4096),
            [](const PendingLaunch& launch) { return launch.status() <= CL_COMPLETE; });
    }
    for (auto launch = end; launch != launches.end() && launch->isInOrder; ++launch) {
        if (launch->event != nullptr && launch->status() > CL_COMPLETE)
            break;
        if (launch->event != nullptr || launch->hasEnded)
            end = launch + 1;
    }
    for (auto launch = launches.begin(); launch != end; ++launch) {
        if (const cl_int status = launch->hasOwnEvent ? launch->status() : CL_COMPLETE; status < 0)
            abandon(*launch, "a launch failed (" + runtime::describeError(status) + ")");
        else
            ended_.push_back(std::move(*launch));
    }
    launches.erase(launches.begin(), end);
}

void LaunchWatch::retireEnded()
{
    for (auto& [handle, launches] : queues_)
        collectEndedOf(launches);
    if (queues_.size() > 8)
        std::erase_if(queues_, [](const auto& entry) { return entry.second.empty(); });
    try {
        // With nothing else running, only a loaded machine can delay a read.
        if (!tellFailures(ended_, retiredCount_ + ended_.size() == arrivalCount_ ? 10s : 100ms))
            return;
        for (const PendingLaunch& launch : ended_) {
            ++launch.tally->checked;
            forget(launch);
        }
    } catch (const std::exception& error) {
        for (const PendingLaunch& launch : ended_)
            abandon(launch, error.what());
    }
    ended_.clear();
}

void LaunchWatch::abandon(const PendingLaunch& launch, const std::string& reason)
{
    leaveOut(launch.twins->offer.signature.name, reason);
    --launch.tally->begun;
    forget(launch);
}

void LaunchWatch::forget(const PendingLaunch& launch)
{
    if (launch.hasOwnEvent)
        slow_.forget(launch);
    else
        --withoutOwnEvent_;
    if (launch.event != nullptr)
        driver.clReleaseEvent(launch.event);
    ++retiredCount_;
}

} // namespace clyde::layer
