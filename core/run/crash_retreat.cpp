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
        .step = static_cast<unsigned>(step),
        .frame = plan.frameOfFindings()};
    if (kernel.recursion) {
        finding.message += ", and it recurses here";
        finding.advice = "OpenCL C has no recursion: use a loop, with an array for its stack.";
    }
    return finding;
}

namespace {

bool runsToItsEnd(Launcher& launcher, const BuiltProgram& program)
{
    try {
        launcher.start();
        for (std::size_t step = 0; step < launcher.plan.steps.size(); ++step)
            launcher.run(program, step);
        // A stray write often shows only at the next request.
        launcher.start();
        return true;
    } catch (const WorkerDied&) {
        return false;
    } catch (const os::TimedOut&) {
        return false;
    }
}

} // namespace

CrashRetreat::CrashRetreat(PreparedLaunch& prepared, Launcher& launcher, const Attempt& attempt,
                           std::size_t step, const std::string& cause)
    : prepared_(prepared),
      finding_(crashFinding(prepared.plan, step, cause, prepared.report.checking.checks))
{
    const Signature& kernel = *prepared.plan.steps[step].kernel;
    const std::vector<Finding>& findings = prepared.report.findings;
    isExplained_ = kernel.recursion || std::ranges::find(findings, FindingKind::BarrierDivergence,
                                                         &Finding::kind) != findings.end();
    if (!attempt.program.rewritten || isExplained_)
        return;
    const BuiltProgram plain = prepared.builder.buildQuietly();
    isUsers_ = plain.built.program == 0 || !runsToItsEnd(launcher, plain);
    if (isUsers_)
        return;
    finding_.kind = FindingKind::Launch;
    finding_.message =
        fmt::format("The driver crashed on `{}` with the checks added ({}), and not without them",
                    kernel.name, cause);
    finding_.advice =
        attempt.program.isGuarded
            ? "That is a fault of Clyde's or of the driver's compiler, unless only part of a group "
              "reaches a barrier. Try fewer checks, or another device."
            : "Some accesses had no bounds check, and a stray one can hit the checks' own memory. "
              "Else it is a fault of Clyde's or of the driver's compiler.";
}

bool CrashRetreat::retreat(Attempt& attempt)
{
    if (!attempt.program.rewritten || isExplained_ || (isUsers_ && !attempt.program.isGuarded) ||
        !attempt.request.target.driver.optimiserMayCrash || !prepared_.builder.turnOptimiserOff())
        return false;
    attempt.request.usesProofs = false;
    std::optional<BuiltProgram> program = prepared_.builder.tryRewritten(attempt.request);
    if (program)
        attempt.program = std::move(*program);
    return program.has_value();
}

void CrashRetreat::report(bool ranUnoptimised) const
{
    Finding finding = finding_;
    if (ranUnoptimised)
        finding.message += ". The results are from a run with the optimiser off";
    if (ranUnoptimised && isUsers_)
        finding.advice = "An optimiser may assume that nothing undefined happens. Look for a "
                         "signed overflow, a value that is not set, or a barrier that only part of "
                         "a group reaches. Else the driver's compiler is at fault.";
    // A fault that was found is the better answer, and may be the cause.
    if (!isUsers_ && prepared_.report.status() != Status::Ok)
        finding.severity = Severity::Warning;
    prepared_.report.findings.push_back(std::move(finding));
}

} // namespace clyde
