#pragma once

#include "log/failure_log.h"
#include "model/report.h"

namespace clyde {

/// Puts a site's failures into the words of the pass that made the site.
Finding findingFor(const SiteFailures& failures, const SiteTable& table, const StepReport& step);

} // namespace clyde
