#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"

#include <chrono>

namespace clyde {

inline double secondsSince(std::chrono::steady_clock::time_point start)
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Refuses a driver that tells none.
void requireTimes(const Timings& timings);

/// Times the user's own program, for a launch that has just run to its end without checks. Of
/// several frames, it times the last.
class Timer {
public:
    explicit Timer(PreparedLaunch& prepared);

    /// Runs every step from the frame's inputs, which are restored outside the time. Returns
    /// milliseconds.
    double launch();
    /// Once more, with the inputs sent from the host and the outputs fetched.
    std::vector<TimelineEntry> timeline();
    protocol::DescribedProgram describe();
    /// Of every launch since `forget`.
    const std::vector<Distribution>& stepTimes() const { return stepTimes_; }
    void forget() { stepTimes_.assign(stepTimes_.size(), {}); }

private:
    BuiltProgram program_;
    Launcher launcher_;
    std::vector<Distribution> stepTimes_;
};

} // namespace clyde
