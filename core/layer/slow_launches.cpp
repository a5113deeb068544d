#include "slow_launches.h"

#include "connection.h"

#include <cmath>

namespace clyde::layer {

void SlowLaunches::look(std::vector<const PendingLaunch*> launches, bool mayWaitForHost)
{
    std::ranges::sort(launches, {}, &PendingLaunch::stamp);
    for (const PendingLaunch* launch : launches)
        look(*launch, launch == launches[0] && !mayWaitForHost);
}

void SlowLaunches::look(const PendingLaunch& launch, bool waitsForNothing)
{
    const cl_int status = launch.status();
    const bool isSubmitted = status == CL_SUBMITTED;
    const bool isCompiling =
        isSubmitted && launch.twins->device->description.driver.compilesAtFirstLaunch;
    // NVIDIA's driver never says that a launch is running.
    const bool isRunning = status == CL_RUNNING || (isSubmitted && !isCompiling && waitsForNothing);
    Timing& timing = timings_[launch.stamp];
    if (isRunning != timing.isRunning || (!isRunning && !isCompiling))
        timing = {.isRunning = isRunning};
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - timing.since).count();
    if (isCompiling && launch.twin->program && seconds > 3 && timing.toldAt == 0) {
        timing.toldAt = seconds;
        tell(protocol::StillCompiling{launch.twins->offer.signature.name});
    }
    const double limit = layer().settings.twins->timeLimit;
    const double due =
        timing.toldAt == 0 ? std::min(limit, 1.0) : (std::floor(timing.toldAt / limit) + 1) * limit;
    if (!isRunning || seconds < due)
        return;
    timing.toldAt = seconds;
    told_.insert(launch.stamp);
    protocol::StillRunning notice{launch.seen(), seconds};
    try {
        if (const auto& log = launch.twin->log)
            notice.words = log->read(launch.twin->offer.poolStart, std::chrono::milliseconds(200))
                               .value_or(notice.words);
    } catch (const Refusal&) {
        // The kernel can still be named, if not its loop.
        notice.words.clear();
    }
    tell(notice);
}

void SlowLaunches::forget(const PendingLaunch& launch)
{
    if (timings_.erase(launch.stamp) > 0 && told_.erase(launch.stamp) > 0)
        tell(protocol::LaunchEnded{static_cast<std::uint32_t>(launch.stamp)});
}

} // namespace clyde::layer
