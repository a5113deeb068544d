#include "launch_watch.h"

#include "connection.h"
#include "log_reading.h"
#include "os/own_process.h"
#include "runtime/error_names.h"

#include <cmath>
#include <condition_variable>
#include <deque>
#include <thread>

namespace clyde::layer {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::atomic<std::uint64_t> stamps;
/// While there is one, a launch that has not started may be waiting for it.
std::atomic<int> openUserEvents;

cl_int statusOf(const PendingLaunch& launch)
{
    return infoOf<cl_int>(driver.clGetEventInfo, launch.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

class Watch {
public:
    void add(PendingLaunch launch)
    {
        std::call_once(hasStarted_, [this] { start(); });
        const std::lock_guard lock(arrivalsMutex_);
        arrivals_.push_back(std::move(launch));
        if (unretired_++ == 0 && isAsleep_)
            hasWork_.notify_one();
    }

    void retireEnded(bool looksForOverdue = false)
    {
        // A driver's callback may come back in here, also from inside one of our own calls.
        thread_local bool isInside = false;
        if (unretired_ == 0 || std::exchange(isInside, true))
            return;
        std::unique_lock lock(mutex_, std::try_to_lock);
        if (lock || lock.try_lock_for(20s)) {
            collectEnded();
            retireCollected();
            if (looksForOverdue)
                tellOverdue();
        }
        isInside = false;
    }

private:
    struct Queue {
        std::deque<PendingLaunch> launches;
    };
    struct Slow {
        Clock::time_point since = Clock::now();
        bool isRunning = false;
        /// In seconds; 0 if nothing has been told of it.
        double toldAt = 0;
    };

    void start()
    {
        owner_ = os::processId();
        os::startQuietThread([this] { run(); });
        static Watch* const self = this;
        // After the driver's own, so it runs before them.
        static_cast<void>(std::atexit([] { self->finish(); }));
    }

    void run()
    {
        for (;;) {
            std::this_thread::sleep_for(10ms);
            if (std::unique_lock lock(arrivalsMutex_); unretired_ == 0) {
                isAsleep_ = true;
                hasWork_.wait(lock, [this] { return unretired_ > 0; });
                isAsleep_ = false;
                continue;
            }
            const std::lock_guard lock(exitMutex_);
            if (hasExited_)
                return;
            retireEnded(true);
        }
    }

    /// A program need not wait for its last launches.
    void finish()
    {
        if (os::processId() != owner_)
            return;
        const std::lock_guard lock(exitMutex_);
        hasExited_ = true;
        const auto deadline = Clock::now() + 2s;
        for (retireEnded(); unretired_ > 0 && openUserEvents == 0 && Clock::now() < deadline;
             retireEnded(true))
            std::this_thread::sleep_for(1ms);
    }

    void collectEnded()
    {
        std::unique_lock lock(arrivalsMutex_);
        taken_.swap(arrivals_);
        lock.unlock();
        for (PendingLaunch& launch : taken_)
            queues_[launch.queue].launches.push_back(std::move(launch));
        taken_.clear();
        for (auto& [handle, queue] : queues_) {
            // Where order is free, those that run are still among the first.
            std::size_t unfinished = 0;
            for (auto launch = queue.launches.begin();
                 launch != queue.launches.end() && unfinished < (launch->isInOrder ? 1 : 1024);) {
                const cl_int status = statusOf(*launch);
                if (status > CL_COMPLETE) {
                    ++unfinished;
                    ++launch;
                    continue;
                }
                if (status < 0)
                    abandon(*launch, "a launch failed (" + runtime::describeError(status) + ")");
                else
                    ended_.push_back(std::move(*launch));
                launch = queue.launches.erase(launch);
            }
        }
        if (queues_.size() > 8)
            std::erase_if(queues_, [](const auto& entry) { return entry.second.launches.empty(); });
    }

    void retireCollected()
    {
        try {
            // With nothing else running, only a loaded machine can delay a read.
            if (!tellFailures(ended_, ended_.size() == unretired_ ? 10s : 100ms))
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

    void abandon(const PendingLaunch& launch, const std::string& reason)
    {
        leaveOut(launch.twins->offer.signature.name, reason);
        --launch.tally->begun;
        forget(launch);
    }

    void forget(const PendingLaunch& launch)
    {
        if (const auto slow = slow_.extract(launch.stamp); slow && slow.mapped().toldAt > 0)
            tell(protocol::LaunchEnded{static_cast<std::uint32_t>(launch.stamp)});
        driver.clReleaseEvent(launch.event);
        --unretired_;
    }

    void tellOverdue()
    {
        std::vector<const PendingLaunch*> firsts;
        for (const auto& [handle, queue] : queues_)
            for (std::size_t i = 0;
                 i < queue.launches.size() && i < (queue.launches[0].isInOrder ? 1 : 16); ++i)
                firsts.push_back(&queue.launches[i]);
        std::ranges::sort(firsts, {}, &PendingLaunch::stamp);
        for (const PendingLaunch* launch : firsts)
            tellIfOverdue(*launch, launch == firsts[0]);
    }

    void tellIfOverdue(const PendingLaunch& launch, bool isOldest)
    {
        const cl_int status = statusOf(launch);
        const bool isSubmitted = status == CL_SUBMITTED;
        const bool isCompiling =
            isSubmitted && launch.twins->device->description.driver.compilesAtFirstLaunch;
        // NVIDIA's driver never says that a launch is running.
        const bool isRunning = status == CL_RUNNING ||
                               (isSubmitted && !isCompiling && isOldest && openUserEvents == 0);
        Slow& slow = slow_[launch.stamp];
        if (isRunning != slow.isRunning || (!isRunning && !isCompiling))
            slow = {.isRunning = isRunning};
        const double seconds = std::chrono::duration<double>(Clock::now() - slow.since).count();
        const double limit = layer().settings.twins->timeLimit;
        if (isCompiling && launch.twin->program && seconds > 3 && slow.toldAt == 0) {
            slow.toldAt = seconds;
            tell(protocol::StillCompiling{launch.twins->offer.signature.name});
        }
        const double due =
            slow.toldAt == 0 ? std::min(limit, 1.0) : (std::floor(slow.toldAt / limit) + 1) * limit;
        if (!isRunning || seconds < due)
            return;
        slow.toldAt = seconds;
        protocol::StillRunning notice{describe(launch), seconds};
        try {
            if (launch.twin->log)
                notice.words = launch.twin->log->read(launch.twin->offer.poolStart, 200ms)
                                   .value_or(notice.words);
        } catch (const Refusal&) {
            // The kernel can still be named, if not its loop.
            notice.words.clear();
        }
        tell(notice);
    }

    std::once_flag hasStarted_;
    int owner_ = 0;
    std::atomic<std::size_t> unretired_ = 0;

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
    std::map<cl_command_queue, Queue> queues_;
    /// Their logs have not been looked at.
    std::vector<PendingLaunch> ended_;
    /// By stamp.
    std::map<std::uint64_t, Slow> slow_;
};

Watch& theWatch()
{
    static auto* const watch = new Watch;
    return *watch;
}

/// `flag` is the index of the argument that says whether the call blocks; with none, it always
/// does.
template <auto Entry, int flag = -1>
void retireAfter(cl_icd_dispatch& table)
{
    static const auto next = table.*Entry;
    table.*Entry = [](auto... all) {
        const auto result = next(all...);
        if constexpr (flag >= 0)
            if (std::get<flag>(std::tie(all...)) == CL_FALSE)
                return result;
        theWatch().retireEnded();
        return result;
    };
}

} // namespace

std::uint64_t nextStamp()
{
    // A loop's counter holds twice the lower half.
    const std::uint64_t count = stamps++;
    return (count / INT32_MAX << 32U) + count % INT32_MAX + 1;
}

std::uint64_t lastStamp()
{
    const std::uint64_t count = stamps;
    return (count / INT32_MAX << 32U) + count % INT32_MAX;
}

void watch(PendingLaunch launch)
{
    if (launch.twins->wasRefused && launch.twins->wasRefused.exchange(false))
        tell(protocol::LaunchRefused{describe(launch)});
    ++launch.tally->begun;
    launch.isInOrder = isInOrder(launch.queue);
    theWatch().add(std::move(launch));
}

protocol::SeenLaunch describe(const PendingLaunch& launch)
{
    return {launch.twins->offer.id,
            launch.twin ? launch.twin->offer.id : "",
            launch.number,
            static_cast<std::uint32_t>(launch.stamp),
            launch.range,
            launch.arguments,
            launch.pinpointed ? launch.pinpointed->imageShapes : std::map<unsigned, Shape>(),
            launch.usesSharedMemory,
            describe(launch.stack)};
}

void watchWaits(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    retireAfter<&Table::clFinish>(table);
    retireAfter<&Table::clWaitForEvents>(table);
    retireAfter<&Table::clGetEventInfo>(table);
    retireAfter<&Table::clEnqueueReadBuffer, 2>(table);
    retireAfter<&Table::clEnqueueReadBufferRect, 2>(table);
    retireAfter<&Table::clEnqueueReadImage, 2>(table);
    retireAfter<&Table::clEnqueueWriteBuffer, 2>(table);
    retireAfter<&Table::clEnqueueWriteBufferRect, 2>(table);
    retireAfter<&Table::clEnqueueWriteImage, 2>(table);
    retireAfter<&Table::clEnqueueMapBuffer, 2>(table);
    retireAfter<&Table::clEnqueueMapImage, 2>(table);
    retireAfter<&Table::clEnqueueSVMMap, 1>(table);
    retireAfter<&Table::clEnqueueSVMMemcpy, 1>(table);
    table.clCreateUserEvent = [](auto... all) {
        cl_event event = driver.clCreateUserEvent(all...);
        openUserEvents += event != nullptr ? 1 : 0;
        return event;
    };
    table.clSetUserEventStatus = [](auto... all) {
        const cl_int status = driver.clSetUserEventStatus(all...);
        openUserEvents -= status == CL_SUCCESS ? 1 : 0;
        return status;
    };
}

} // namespace clyde::layer
