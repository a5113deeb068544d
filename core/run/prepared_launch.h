#pragma once

#include "plan/plan.h"
#include "run/builder.h"
#include "run/frame_cursor.h"
#include "run/run_options.h"

namespace clyde {

/// A launch that has been read and planned without error, as `Session::perform` hands it to a task.
struct PreparedLaunch {
    const os::StopSignal& stop;
    FrontendClient& frontend;
    DevicePool& pool;
    Builder& builder;
    const Launch& launch;
    const Device& device;
    const protocol::Analysis& analysis;
    const Plan& plan;
    FrameCursor& frames;
    const RunOptions& options;
    Report& report;
};

} // namespace clyde
