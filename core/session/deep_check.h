#pragma once

#include "session/frontend_client.h"
#include "session/plan.h"
#include "session/prepared_launch.h"
#include "session/run_options.h"

namespace clyde {

/// If the launch has the deep check: runs it again in Oclgrind, and adds what only a simulator can
/// see to its report. Afterwards the front end holds the source as Oclgrind sees it.
void runDeepCheckIfAsked(PreparedLaunch& prepared);

/// Refuses, and names the package, if Oclgrind is not installed.
std::string oclgrindDriverFile();

} // namespace clyde
