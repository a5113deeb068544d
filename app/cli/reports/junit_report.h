#pragma once

#include "cli/reports/json_report.h"

namespace clyde {

std::string junitXml(const std::vector<TestResult>& results);

} // namespace clyde
