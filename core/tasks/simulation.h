#pragma once

#include "data/compare/frame_totals.h"
#include "tasks/looks.h"

// A launch that is steered while it runs: played, wound back, edited, and turned by its controls.
//
// It stays prepared between its parts, so that a part costs little more than its kernels. Controls
// are arguments that follow the frame, like those that use `frame`: the proofs hold for all their
// values, and moving one builds nothing. Any frame can be had again from the checkpoint before it
// and the controls' history. An edit makes a new stage, which takes over the checkpoints; so an
// earlier frame is then worked out from its checkpoint with the kernel as it is now.
namespace clyde {

/// What to do next.
struct Wish {
    /// An edit, and controls that have moved. They hold from `first` on, and end the later history.
    std::optional<Launch> launch;
    Bindings values;
    /// It ends the later history even without those.
    bool branches = false;

    std::uint64_t first = 0;
    /// How many frames to run; nothing for as many as the launch asks for.
    std::optional<std::uint64_t> count;
    /// The buffers whose results are wanted. Nothing for all; a part that fails gives all too.
    std::optional<std::vector<std::string>> shown;
};

/// Where a wish has led.
struct Moment {
    /// About the frame that ran last.
    Report report;
    /// How many frames the history has.
    std::uint64_t length = 0;
    /// There is a new error, or no further frame.
    bool mustPause = false;
    /// An edit has changed the buffers, or the history could not be kept.
    bool hasStartedOver = false;
    /// Why the wish's edit was not taken. The launch before it has run in its place.
    std::optional<Report> refusedEdit;
    /// Now and then, as far as it does not slow the frames.
    std::optional<FrameTotals> totals;
};

/// Like a session, it never throws, and one thread makes all calls. The session may do other work
/// between them. References and the deep check are left out.
class Simulation {
public:
    /// The most that checkpoints take of a device's memory: this, or an eighth of it.
    static constexpr std::uint64_t checkpointBudget = 512U << 20U;

    /// With `isEndless`, frames go on for as long as they are asked for.
    Simulation(Session& session, RunOptions options, bool isEndless);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// The first wish brings the launch.
    Moment follow(const Wish& wish);
    /// Puts the buffers back to their start, for a launch that is likely to be run whole again.
    void getReady();
    /// The last moment again, with all buffers.
    Moment present();
    /// Into the frame that ran last, unless a question names another.
    Report look(Questions questions);

private:
    struct Stage;
    struct History;

    std::unique_ptr<Stage> prepare(Launch launch, Report& problems);
    /// False if the new stage must start from its first frame.
    bool handOver(Stage& next, std::uint64_t frame);
    /// Returns the frame that the wish now starts from.
    std::uint64_t steer(const Wish& wish, Moment& moment);
    void fetch(const std::optional<std::vector<std::string>>& shown, Moment& moment);
    Moment finish(Moment moment);

    Session& session_;
    RunOptions options_;
    std::unique_ptr<History> history_;
    std::unique_ptr<Stage> stage_;
};

/// The launch's result for each value of one control, all from one build. It ends early if stopped.
std::vector<Report> sweep(Session& session, const Launch& launch, const RunOptions& options,
                          const std::string& control, const std::vector<std::string>& values,
                          const std::string& buffer);

} // namespace clyde
