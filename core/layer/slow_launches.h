#pragma once

#include "pending_launch.h"

namespace clyde::layer {

/// Tells of launches that have run for long, or that the driver has been compiling for long.
class SlowLaunches {
public:
    /// At those that are first in their queues.
    void look(std::vector<const PendingLaunch*> launches, bool mayWaitForHost);
    void forget(const PendingLaunch& launch);

private:
    struct Timing {
        std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
        bool isRunning = false;
        /// In seconds; 0 if nothing has been told of it.
        double toldAt = 0;
    };

    void look(const PendingLaunch& launch, bool waitsForNothing);

    /// By stamp.
    std::map<std::uint64_t, Timing> timings_;
    std::set<std::uint64_t> told_;
};

} // namespace clyde::layer
