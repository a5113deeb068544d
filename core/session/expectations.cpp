#include "session/expectations.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

bool isMetBy(const ExpectedFinding& expected, const Finding& finding, const Launch& launch)
{
    if (finding.kind != expected.kind)
        return false;
    if (expected.line == 0 && expected.file.empty())
        return true;
    std::error_code error;
    return (expected.line == 0 || expected.line == finding.where.line) &&
           std::filesystem::equivalent(expected.file.empty() ? launch.source : expected.file,
                                       finding.where.file, error);
}

} // namespace

Report runAsTest(Session& session, Launch launch)
{
    const auto expectsNan = [](const ExpectedFinding& expected) {
        return expected.kind == FindingKind::Nan;
    };
    if (!launch.checks && std::ranges::any_of(launch.expectedFindings, expectsNan))
        launch.checks.emplace(defaultChecks()).insert(Check::Nan);

    Report report = session.run(launch);
    const std::vector<Finding> all = std::exchange(report.findings, {});
    for (const Finding& finding : all) {
        const bool isExpected =
            std::ranges::any_of(launch.expectedFindings, [&](const ExpectedFinding& expected) {
                return isMetBy(expected, finding, launch);
            });
        (isExpected ? report.expectedFindings : report.findings).push_back(finding);
    }
    if (report.status() == Status::Error)
        return report;
    for (const ExpectedFinding& expected : launch.expectedFindings) {
        if (std::ranges::any_of(
                all, [&](const Finding& finding) { return isMetBy(expected, finding, launch); }))
            continue;
        report.findings.push_back(
            {FindingKind::Mismatch,
             fmt::format("a finding of the kind `{}` is expected{}, but there is none",
                         nameOf(expected.kind),
                         expected.line == 0 ? "" : fmt::format(" at line {}", expected.line)),
             expected.where});
    }
    return report;
}

} // namespace clyde
