#pragma once

#include "hosts/check/program_findings.h"

namespace clyde {

/// Runs the captured launches that `isWanted` takes again, with checks. Adds those that were
/// checked to `capture.checkedCounts`.
void replayLaunches(Session& session, const CheckRequest& request, const RunOptions& options,
                    const std::function<bool(const CapturedLaunch&)>& isWanted, Capture& capture,
                    ProgramFindings& findings);

} // namespace clyde
