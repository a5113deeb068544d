#pragma once

#include "protocol/worker_messages.h"

namespace clyde {

struct BuiltProgram;
class Launcher;
class Planner;
struct PreparedLaunch;

/// Moves a launch from frame to frame. Whatever launches steps works in the plan's present frame,
/// since `Launcher::start` brings the buffers there: from a checkpoint, or else from the inputs.
class FrameCursor {
public:
    explicit FrameCursor(Planner& planner) : planner_(planner) {}

    /// Changes the plan only. The buffers follow at the next `Launcher::start`.
    void moveTo(std::uint64_t frame);
    /// For the next `count` frames, none of them the first; moves the plan on to the one after
    /// them. Needs `Launcher::canRunFrames`.
    protocol::RunFrames takeFrames(const Launcher& launcher, const BuiltProgram& program,
                                   std::uint64_t count, bool onlyScreens);

    /// The buffers must be at the start of the present frame. Does nothing if they are too large.
    void saveCheckpoint(Launcher& launcher);
    bool hasCheckpoint() const { return checkpoint_.has_value(); }
    /// Brings the buffers from their inputs to the start of the present frame.
    void catchUp(PreparedLaunch& prepared, Launcher& launcher);

private:
    void replay(PreparedLaunch& prepared, Launcher& launcher, std::uint64_t end);

    Planner& planner_;
    /// Its frame.
    std::optional<std::uint64_t> checkpoint_;
};

} // namespace clyde
