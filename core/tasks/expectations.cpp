#include "tasks/expectations.h"

#include "decode/silence.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

/// A test that expects a finding gets the check that finds it.
Checks checksFor(const Launch& launch)
{
    Checks checks = defaultChecks();
    for (const ExpectedFinding& expected : launch.expectedFindings)
        if (const auto finder = traitsOf(expected.kind).finder)
            checks.insert(*finder);
    return launch.checks.value_or(checks);
}

} // namespace

Report runAsTest(Session& session, Launch launch)
{
    launch.checks = checksFor(launch);
    Report report = session.run(launch);
    const std::vector<Finding> all = std::exchange(report.findings, {});
    for (const Finding& finding : all) {
        const bool isExpected =
            std::ranges::any_of(launch.expectedFindings, [&](const ExpectedFinding& expected) {
                return matches(expected, finding, launch);
            });
        (isExpected ? report.excused.expectedFindings : report.findings).push_back(finding);
    }
    if (report.status() == Status::Error)
        return report;
    for (const ExpectedFinding& expected : launch.expectedFindings) {
        if (std::ranges::any_of(
                all, [&](const Finding& finding) { return matches(expected, finding, launch); }))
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
