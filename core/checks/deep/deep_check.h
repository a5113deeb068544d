#pragma once

#include "plan/plan.h"
#include "run/frontend_client.h"
#include "run/prepared_launch.h"
#include "run/run_options.h"

namespace clyde {

/// If the launch has the deep check: runs it again in Oclgrind, and adds what only a simulator can
/// see to its report. Afterwards the front end holds the source as Oclgrind sees it.
void runDeepCheckIfAsked(PreparedLaunch& prepared);

/// Refuses, and names the package, if Oclgrind is not installed.
std::string oclgrindDriverFile();

} // namespace clyde
