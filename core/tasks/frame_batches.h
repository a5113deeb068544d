#pragma once

#include "run/launcher.h"

#include <chrono>

namespace clyde {

/// Lets the worker run many frames in a row, for as long as nothing fails in them. A batch in which
/// something does is taken back, so that its frames run one by one and tell which it was.
class FrameBatches {
public:
    /// For the frames before `end`.
    FrameBatches(PreparedLaunch& prepared, Launcher& launcher, Attempt& attempt, std::uint64_t end);

    /// Ends the frame that has just run by itself, and goes on to the next one that must. Returns
    /// the device's milliseconds for those between them.
    double advance(bool hadFailures);

private:
    using Clock = std::chrono::steady_clock;
    /// A batch that was taken back.
    struct Suspect {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        /// Empty once it has been seen again, or if it is no fault.
        std::string failure;
    };

    double runBatch(std::uint64_t count);
    /// Works out the next batch's values, which for tiny kernels takes half as long as they run.
    void prepareNext(std::uint64_t count);
    void closeSuspect();
    void showProgress();

    PreparedLaunch& prepared_;
    const Plan& plan_;
    Launcher& launcher_;
    Attempt& attempt_;
    std::uint64_t end_;
    bool canBatch_;
    std::optional<Suspect> suspect_;
    std::optional<protocol::RunFrames> next_;
    Clock::time_point frameStart_ = Clock::now();
    Clock::time_point lastProgress_ = Clock::now();
};

} // namespace clyde
