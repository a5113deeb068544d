#pragma once

#include "session/frontend_client.h"
#include "session/plan.h"
#include "session/run_options.h"

namespace clyde {

/// Runs a launch that has run on its device again in Oclgrind, and adds what only a simulator can
/// see to `report`. Afterwards the front end holds the source as Oclgrind sees it.
void runDeepCheck(FrontendClient& frontend, const ipc::StopSignal& stop, const Launch& launch,
                  const Plan& plan, const RunOptions& options, Report& report);

/// Refuses, and names the package, if Oclgrind is not installed.
std::string oclgrindDriverFile();

} // namespace clyde
