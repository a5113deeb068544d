#pragma once

#include "model/capture.h"
#include "model/report.h"

namespace clyde {

/// SARIF 2.1.0, unless `path` is empty. A failure to write becomes a finding.
void writeSarifIfAsked(Report& report, const std::string& path, const Capture* program = nullptr);

} // namespace clyde
