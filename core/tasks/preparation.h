#pragma once

#include "plan/planner.h"
#include "run/prepared_launch.h"

namespace clyde {

/// What a session keeps warm from one launch to the next.
struct SessionParts {
    os::StopSignal stop;
    FrontendClient frontend{stop};
    DevicePool pool{stop};
    ArrayCache arrays;
};

/// Takes a launch as far as its plan, and holds all that a `PreparedLaunch` refers to.
class Preparation {
public:
    /// Chooses the device. With `builds`, the report tells of drivers that did not load.
    Preparation(SessionParts& parts, Launch launch, RunOptions options, Report& report,
                bool builds);
    Preparation(const Preparation&) = delete;
    Preparation& operator=(const Preparation&) = delete;

    Builder& builder() { return builder_; }
    const Device& device() const { return device_; }
    const protocol::Analysis& analyse();
    /// After `analyse`. False if the report has a mistake. The last two outlive this.
    bool plan(Checkpoints& checkpoints, const Steering* steering = nullptr);

    // Only with a plan.
    Planner& planner() { return planner_.value(); }
    PreparedLaunch& prepared() { return prepared_.value(); }
    /// Reports a crash or a timeout that `work` does not see to itself.
    void run(const std::function<void()>& work);

private:
    SessionParts& parts_;
    const Launch launch_;
    const RunOptions options_;
    Report& report_;
    const Device device_;
    Builder builder_;
    const protocol::Analysis* analysis_ = nullptr;
    Launch fitted_;
    std::optional<PlanInputs> inputs_;
    std::optional<Planner> planner_;
    std::optional<FrameCursor> frames_;
    std::optional<PreparedLaunch> prepared_;
};

/// Runs `work`, and turns whatever ends it early into a finding. False if something did.
bool reportFailures(Report& report, const std::function<void()>& work);

/// What every report goes through before it is handed out.
void finishReport(Report& report, const Launch& launch);

} // namespace clyde
