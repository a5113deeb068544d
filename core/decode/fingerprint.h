#pragma once

#include "model/report.h"

namespace clyde {

/// Names a finding by its kind, its function and the text of its line. So it stays the same when
/// other lines change, when the line is indented, and when the file moves.
std::string fingerprintOf(const Finding& finding, const Report& report);

} // namespace clyde
