#pragma once

#include "plan/plan.h"
#include "run/builder.h"
#include "run/prepared_launch.h"
#include "run/race_search.h"
#include "run/run_options.h"

namespace clyde {

/// For each step, in seconds.
double timeLimitOf(const Launch& launch);

/// `checks` are those that ran.
Finding crashFinding(const Plan& plan, std::size_t step, const std::string& cause,
                     const Checks& checks);

/// Builds and runs one planned launch, and puts what happens into the report.
class Execution {
public:
    explicit Execution(PreparedLaunch& prepared);

    void run();

private:
    std::vector<bool> wantedBuffers() const;
    std::optional<Finding> limitProblem(std::size_t step) const;
    bool retreat();
    bool retreatFromOptimiser();
    void runAllTurns();

    void addFailures(std::span<const std::uint64_t> log);
    void addAssertParameterFinding(std::size_t step);

    void fetchResults(const std::vector<bool>& wanted);
    void addCrash(const std::string& cause);
    void addTimeout();
    std::optional<Finding> findEndlessLoop(bool& isCertain);

    DevicePool& pool_;
    Builder& builder_;
    const Launch& launch_;
    const Device& device_;
    const protocol::Analysis& analysis_;
    const Plan& plan_;
    const RunOptions& options_;
    Report& report_;
    Launcher launcher_;

    protocol::Rewrite rewrite_;
    BuiltProgram program_;
    std::optional<RaceSearch> races_;
    /// The step that is running, or that failed.
    std::size_t step_ = 0;
    std::vector<Finding> failures_;
    Timings timings_;
};

} // namespace clyde
