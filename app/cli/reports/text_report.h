#pragma once

#include "model/report.h"

namespace clyde {

/// As a compiler would: "file:line:column: error: ...", the source line, and a caret.
std::string findingsText(const Report& report);
std::string findingText(const Report& report, const Finding& finding);

/// On stderr, where a compiler's go.
void printFindings(const Report& report);

/// The device, the steps with their guesses, printed output, findings, `buffers` and the times.
void printRun(const Report& report, const std::vector<std::string>& buffers);

/// The kernels with their parameters, and the findings.
void printBuild(const Report& report);

} // namespace clyde
