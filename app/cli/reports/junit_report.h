#pragma once

#include "cli/reports/json_report.h"

namespace clyde {

std::string junitXml(const std::vector<TestResult>& results);

/// A test for each kernel, and one for the program itself.
std::string junitXml(const ProgramCheck& check);

} // namespace clyde
