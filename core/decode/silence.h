#pragma once

#include "model/launch.h"
#include "model/report.h"

namespace clyde {

/// A race matches at either of its places.
bool matches(const ExpectedFinding& pattern, const Finding& finding, const Launch& launch);

/// Moves to `report.excused.silenced` the findings that the launch ignores, or a comment on their
/// line:
/// `// clyde: ignore data-race`. Warns about such a comment that names no kind of finding. Then it
/// merges the races that are left.
void settleFindings(Report& report, const Launch& launch);

/// The line of source, with a comment that ignores this kind of finding on it.
std::string withSilencingComment(const std::string& line, FindingKind kind);

} // namespace clyde
