#pragma once

#include "session/builder.h"
#include "session/plan.h"
#include "session/run_options.h"

namespace clyde {

/// A launch that has been read and planned without error, as `Session::perform` hands it to a task.
struct PreparedLaunch {
    const ipc::StopSignal& stop;
    FrontendClient& frontend;
    DevicePool& pool;
    Builder& builder;
    const Launch& launch;
    const Device& device;
    const ipc::Analysis& analysis;
    const Plan& plan;
    const RunOptions& options;
    Report& report;
};

} // namespace clyde
