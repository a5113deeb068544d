#pragma once

#include "tasks/session.h"

namespace clyde {

/// Runs a launch as a test. A finding that it expects is no failure, and one that it expects and
/// does not get is.
Report runAsTest(Session& session, Launch launch);

} // namespace clyde
