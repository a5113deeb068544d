#include "run/crash_retreat.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

Finding crashFinding(const Plan& plan, std::size_t step, const std::string& cause,
                     const Checks& checks)
{
    const Signature& kernel = *plan.steps[step].kernel;
    Finding finding{
        .kind = FindingKind::Crash,
        .message = fmt::format("`{}` crashed the driver ({})", kernel.name, cause),
        .where = kernel.recursion.value_or(kernel.where),
        .advice =
            checks.contains(Check::Bounds)
                ? "Look at what was not checked, and for private arrays too large for the device."
                : "That is most often an access out of bounds. A debug run with the bounds check "
                  "finds its line.",
        .step = static_cast<unsigned>(step)};
    if (kernel.recursion) {
        finding.message += ", and it recurses here";
        finding.advice = "OpenCL C has no recursion: use a loop, with an array for its stack.";
    }
    return finding;
}

std::optional<Finding> retreatFromCrash(PreparedLaunch& prepared, Attempt& attempt,
                                        std::size_t step)
{
    if (!attempt.program.isGuarded || prepared.plan.steps[step].kernel->recursion ||
        !attempt.request.target.driver.optimiserMayCrash ||
        std::ranges::find(prepared.report.findings, FindingKind::BarrierDivergence,
                          &Finding::kind) != prepared.report.findings.end() ||
        !prepared.builder.turnOptimiserOff())
        return std::nullopt;
    std::optional<BuiltProgram> plain = prepared.builder.tryRewritten(attempt.request);
    if (!plain)
        return std::nullopt;
    attempt.program = std::move(*plain);
    return Finding{FindingKind::Crash,
                   "The checked kernel crashed the driver, and ran with the optimiser off",
                   prepared.plan.steps[step].kernel->where, Severity::Warning,
                   "That may be a fault of the driver's compiler, or a barrier that only part of a "
                   "group reaches, which the deep check finds."};
}

} // namespace clyde
