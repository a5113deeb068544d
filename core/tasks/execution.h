#pragma once

#include "checks/races/race_search.h"
#include "run/crash_retreat.h"
#include "run/prepared_launch.h"

namespace clyde {

/// Builds and runs one planned launch, and puts what happens into the report.
class Execution {
public:
    explicit Execution(PreparedLaunch& prepared);

    /// Builds it, runs all of its frames, and compares the results with their references.
    void run();

    // For a run that is steered, and comes in parts.
    enum class Ending { Done, AtNewError, Broken };
    void build();
    /// Runs the frames from `first` to before `end`. An error that an earlier part has had is
    /// counted, and does not end this one. The plan is left in the last frame that ran.
    Ending runPart(std::uint64_t first, std::uint64_t end);
    /// To the start of that frame.
    void bringBuffersTo(std::uint64_t frame);
    /// Makes sure of a checkpoint at that frame, if there can be one.
    void saveCheckpointAt(std::uint64_t frame);
    /// Brings the buffers back to the end of the last part, if something else has used them.
    void regainBuffers();
    /// The first frame of the parts whose findings the report has.
    std::uint64_t firstReported() const { return firstReported_; }
    Launcher& launcher() { return launcher_; }
    const BuiltProgram& program() const { return attempt_.program; }

private:
    /// False if `work` cannot be brought to its end; the report then says why.
    bool runWithRetreats(const std::function<void()>& work);
    /// Throws `ScreenHasFailed` if it has.
    void heedScreen(const WorkerClient::KernelResult& result);
    void runAllTurns();
    /// Up to `end`, or the first frame with a new error. Each returns the device's milliseconds.
    double runFrames(std::uint64_t end, std::vector<double>& stepMs);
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
    /// What a screen has seen, until a run with records has ended; and the device's time for it.
    std::optional<Finding> screened_;
    double screenMs_ = 0;
    bool hasNewError_ = false;
    std::uint64_t firstReported_ = 0;
    /// Where the last part has ended, if it has.
    std::optional<std::uint64_t> reportedEnd_;
    /// The frame at whose start the last part has left the buffers.
    std::optional<std::uint64_t> position_;
    Timings timings_;
};

} // namespace clyde
