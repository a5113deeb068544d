#include "tasks/results.h"

#include "data/compare/compare.h"
#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

bool holdsNonFinite(const PlannedExpectation& expectation)
{
    const Array& array = *expectation.values;
    for (const Leaf& leaf : leavesOf(array.element))
        for (std::uint64_t i = 0; i < array.count() && isFloating(leaf.scalar); ++i)
            if (!std::isfinite(toDouble(array.number(i, leaf))))
                return true;
    return false;
}

/// A launch that gives the NaN or the infinity that it is expected to give has not failed.
void excuseExpectedNans(const Plan& plan, Report& report)
{
    const auto has = [&](FindingKind kind) {
        return std::ranges::find(report.findings, kind, &Finding::kind) != report.findings.end();
    };
    if (!has(FindingKind::Nan) || has(FindingKind::Mismatch) ||
        std::ranges::none_of(plan.expectations, holdsNonFinite))
        return;
    for (Finding& finding : report.findings) {
        if (finding.kind == FindingKind::Nan) {
            finding.severity = Severity::Warning;
            finding.advice =
                "The launch's expected values are not all finite either, so this may be meant.";
        }
    }
}

} // namespace

std::vector<bool> wantedBuffers(const PreparedLaunch& prepared)
{
    std::vector<bool> wanted(prepared.plan.buffers.size(), prepared.options.downloadsAll);
    std::vector<std::string> names;
    names.reserve(prepared.report.buffers.size());
    for (const BufferReport& buffer : prepared.report.buffers)
        names.push_back(buffer.name);
    for (const std::string& name : prepared.options.download) {
        const BufferReport* buffer = prepared.report.buffer(name);
        if (buffer == nullptr)
            throw Refusal(
                fmt::format("There is no buffer `{}`. {}", name, suggestName(name, names)));
        wanted[prepared.plan.bufferNamed(buffer->name).value_or(0)] = true;
    }
    for (const PlannedExpectation& expectation : prepared.plan.expectations)
        wanted[expectation.buffer] = true;
    return wanted;
}

void fetchResults(PreparedLaunch& prepared, Launcher& launcher, const std::vector<bool>& wanted)
{
    for (BufferReport& buffer : prepared.report.buffers) {
        const std::size_t index = prepared.plan.bufferNamed(buffer.name).value_or(0);
        if (wanted[index])
            buffer.after = prepared.plan.buffers[index].mayBeWritten
                               ? std::make_shared<Array>(launcher.takeResult(index))
                               : buffer.before;
    }
    prepared.report.matches.clear();
    // What is expected is the result of the last frame.
    if (prepared.plan.frame + 1 < prepared.plan.frames)
        return;
    for (const PlannedExpectation& expectation : prepared.plan.expectations) {
        const BufferReport& buffer =
            *prepared.report.buffer(prepared.plan.buffers[expectation.buffer].name);
        if (auto mismatch = compareArrays(buffer.name, *buffer.after, *expectation.values,
                                          expectation.tolerance, expectation.source)) {
            mismatch->where = expectation.where;
            prepared.report.findings.push_back(std::move(*mismatch));
        } else {
            prepared.report.matches.push_back(
                {buffer.name, largestError(*buffer.after, *expectation.values)});
        }
    }
    excuseExpectedNans(prepared.plan, prepared.report);
}

} // namespace clyde
