#pragma once

#include "hosts/profile/program_calls.h"

namespace clyde {

/// Where a whole program's time goes. Each list has the largest total first.
struct ProgramTimes {
    struct Total {
        std::string name;
        std::uint64_t count = 0;
        std::uint64_t bytes = 0;
        double ms = 0;
    };

    struct DeviceUse {
        std::string name;
        double busyMs = 0;
        /// Of the whole run, and of the time from its first command to its last.
        double idleMs = 0;
        double idleBetweenMs = 0;
    };

    /// Something to try.
    struct Advice {
        /// "repeated-upload", "wait-per-launch", "repeated-build" or "tiny-launches".
        std::string kind;
        std::string message;
        std::string cure;
        std::uint64_t count = 0;
        /// The most that it could save.
        double ms = 0;
        std::vector<HostFrame> stack;
    };

    double wallMs = 0;
    Total builds;
    std::vector<Total> kernels;
    /// Each is named for its direction.
    std::vector<Total> transfers;
    /// The calls that block, by their names.
    std::vector<Total> waits;
    std::vector<DeviceUse> devices;
    std::vector<Advice> advice;
    /// False if the driver gives no times of its commands.
    bool hasDeviceTimes = true;
};

inline double millisecondsIn(std::int64_t nanoseconds)
{
    return static_cast<double>(nanoseconds) / 1e6;
}

/// With no advice.
ProgramTimes timesOf(const ProgramCalls& program);

/// For each call that is a command, how long its device had been idle when it started.
std::vector<std::int64_t> idleTimesBefore(const ProgramCalls& program);

} // namespace clyde
