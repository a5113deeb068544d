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

Report runAgainstExpectations(Session& session, const Launch& launch)
{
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

} // namespace

Report runAsTest(Session& session, Launch launch)
{
    const bool namesChecks = launch.checks.has_value();
    Checks& checks = launch.checks.emplace(checksFor(launch));
    Report report = runAgainstExpectations(session, launch);
    // The race check finds unset local memory too, but at its read, which a test may name.
    if (namesChecks || report.status() != Status::Findings || checks.erase(Check::Uninit) == 0)
        return report;
    checks.insert(Check::Races);
    Report atReads = runAgainstExpectations(session, launch);
    return atReads.status() == Status::Ok ? atReads : report;
}

} // namespace clyde
