#pragma once

#include "decode/failure_log.h"
#include "model/report.h"

namespace clyde {

/// Puts a site's failures into words, with the cause where that is plain.
Finding findingFor(const SiteFailures& failures, const SiteTable& table, const StepReport& step);

/// Whether the loop of a `Site::Kind::Loop` was shown not to end, rather than only to run long.
bool cannotEnd(const SiteFailures& loop);

} // namespace clyde
