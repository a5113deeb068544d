#pragma once

#include "checks/races/race_search.h"
#include "run/crash_retreat.h"
#include "run/prepared_launch.h"

namespace clyde {

/// Builds and runs one planned launch, and puts what happens into the report.
class Execution {
public:
    explicit Execution(PreparedLaunch& prepared);

    void run();

private:
    /// False if the steps cannot be brought to their end; the report then says why.
    bool runWithRetreats();
    void runAllTurns();
    /// Up to the last frame, or the first with an error. Each returns the device's milliseconds.
    double runFrames(std::vector<double>& stepMs);
    double finishFrame();
    void addAssertParameterFindings();
    /// Counts the failures from `first` on with their like of earlier frames. Returns whether one
    /// of the others is an error.
    bool mergeFailuresFrom(std::size_t first);
    void addFailures(std::span<const std::uint64_t> log);
    /// What the steps have printed and found so far.
    void reportProgress();

    PreparedLaunch& prepared_;
    const Plan& plan_;
    Report& report_;

    Launcher launcher_;
    Attempt attempt_;
    std::optional<RaceSearch> races_;
    std::optional<CrashRetreat> crash_;
    /// The step that is running, or that failed.
    std::size_t step_ = 0;
    std::vector<Finding> failures_;
    Timings timings_;
};

} // namespace clyde
