#pragma once

#include "protocol/worker_messages.h"
#include "run/checkpoints.h"

namespace clyde {

struct BuiltProgram;
class Launcher;
class Planner;
struct PreparedLaunch;

/// Moves a launch from frame to frame. Whatever launches steps works in the plan's present frame,
/// since `Launcher::start` brings the buffers there: from a checkpoint, or else from the inputs.
class FrameCursor {
public:
    FrameCursor(Planner& planner, Checkpoints& checkpoints)
        : planner_(planner), checkpoints_(checkpoints)
    {
    }

    /// Changes the plan only. The buffers follow at the next `Launcher::start`.
    void moveTo(std::uint64_t frame);
    /// For the next `count` frames, none of them the first; moves the plan on to the one after
    /// them. Needs `Launcher::canRunFrames`.
    protocol::RunFrames takeFrames(const Launcher& launcher, const BuiltProgram& program,
                                   std::uint64_t count);

    /// The buffers must be at the start of the present frame. Does nothing if they are too large.
    void saveCheckpoint(Launcher& launcher);
    /// Only if the last one lies some time back.
    void saveCheckpointIfDue(Launcher& launcher);
    /// Whether the worker must keep its checkpoints when the buffers are set up again. If not,
    /// they are forgotten here too.
    bool keepCheckpoints();
    /// Brings the buffers from their inputs to the start of the present frame.
    void catchUp(PreparedLaunch& prepared, Launcher& launcher);

private:
    void replay(PreparedLaunch& prepared, Launcher& launcher, std::uint64_t end);

    Planner& planner_;
    Checkpoints& checkpoints_;
};

} // namespace clyde
