#pragma once

#include "model/report.h"

#include <functional>

namespace clyde {

/// One file that cannot be written does not cost the user the others, or the report.
void writeOrReport(Report& report, const std::function<void()>& write);

} // namespace clyde
