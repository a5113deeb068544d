#include "tasks/execution.h"

#include "checks/assert/assert_parameters.h"
#include "checks/hang/hang_search.h"
#include "decode/failure_findings.h"
#include "run/crash_retreat.h"
#include "run/limit_retreat.h"
#include "tasks/results.h"

#include <algorithm>

namespace clyde {

Execution::Execution(PreparedLaunch& prepared)
    : prepared_(prepared), plan_(prepared.plan), report_(prepared.report),
      launcher_(prepared.pool, prepared.device, plan_,
                prepared.options.staysWarm || prepared.options.repeat > 0,
                timeLimitOf(prepared.launch)),
      attempt_{rewriteRequestFor(plan_, prepared.device,
                                 prepared.launch.checks.value_or(defaultChecks()))}
{
    attempt_.request.usesProofs = prepared.options.usesProofs;
}

void Execution::run()
{
    const std::vector<bool> wanted = wantedBuffers(prepared_);
    if (prepared_.launch.debug && !prepared_.device.hasExtension("cl_khr_int64_base_atomics") &&
        attempt_.request.checks.erase(Check::Races) > 0)
        report_.findings.push_back(
            {.kind = FindingKind::Build,
             .message = "The race check is off, because the device has no 64-bit atomics",
             .severity = Severity::Warning,
             .isAboutChecks = true});
    attempt_.program = prepared_.builder.build(attempt_.request);
    if (!runWithRetreats())
        return;

    reportProgress();
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        if (plan_.steps[step].kernel->usesAssertParameters &&
            attempt_.request.checks.contains(Check::Assert))
            addAssertParameterFinding(prepared_, launcher_, step);
    fetchResults(prepared_, launcher_, wanted);
    timings_.downloadMs = launcher_.downloadMs();
    timings_.kernelMs += races_->finish(prepared_.builder, attempt_.request, prepared_.options);
    timings_.buildMs = prepared_.builder.elapsedMs();
    report_.timings = timings_;
}

bool Execution::runWithRetreats()
{
    // If the user's own kernel is refused too, the retreat from the checks is not worth a word.
    const Report built = report_;
    for (std::optional<Finding> earlierCrash;;) {
        try {
            for (step_ = 0; step_ < plan_.steps.size(); ++step_)
                if (auto problem = limitProblem(prepared_, attempt_, step_))
                    throw Refusal(std::move(*problem));
            runAllTurns();
            if (earlierCrash)
                report_.findings.push_back(*earlierCrash);
            return true;
        } catch (const Refusal& refusal) {
            if (refusal.finding.buffer.empty() && retreatFromLimit(prepared_, attempt_))
                continue;
            report_ = built;
            report_.findings.push_back(refusal.finding);
            report_.findings.back().step =
                static_cast<unsigned>(std::min(step_, plan_.steps.size() - 1));
        } catch (const WorkerDied& death) {
            earlierCrash = retreatFromCrash(prepared_, attempt_, step_);
            if (earlierCrash)
                continue;
            reportProgress();
            report_.findings.push_back(
                crashFinding(plan_, step_, death.what(), report_.checking.checks));
        } catch (const os::TimedOut&) {
            reportProgress();
            addTimeout(prepared_, launcher_, attempt_, step_);
        } catch (const os::Stopped&) {
            report_.printed += launcher_.takePrinted();
            throw;
        }
        return false;
    }
}

void Execution::reportProgress()
{
    report_.printed += launcher_.takePrinted();
    report_.findings.insert(report_.findings.end(), failures_.begin(), failures_.end());
}

void Execution::runAllTurns()
{
    step_ = 0;
    std::vector<Distribution> times(plan_.steps.size() + 1);
    for (unsigned turn = 0; turn <= prepared_.options.repeat; ++turn) {
        const double uploadMs = launcher_.start();
        timings_.uploadMs = turn == 0 ? uploadMs : timings_.uploadMs;
        races_.emplace(launcher_, attempt_.program, report_);
        report_.printed.clear();
        failures_.clear();
        // The first of several turns only warms up.
        if (turn == 1)
            times.assign(times.size(), {});
        double total = 0;
        for (step_ = 0; step_ < plan_.steps.size(); ++step_) {
            const WorkerClient::KernelResult result = races_->runStep(step_);
            report_.steps[step_].chosenLocal = result.localSize;
            report_.printed += launcher_.takePrinted();
            addFailures(result.log);
            times[step_].add(result.ms);
            total += result.ms;
        }
        times.back().add(total);
    }
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        report_.steps[step].kernelMs = times[step].median();
    timings_.kernelMs = times.back().median();
}

void Execution::addFailures(std::span<const std::uint64_t> log)
{
    if (!attempt_.program.rewritten)
        return;
    const SiteTable& table = attempt_.program.rewritten->table;
    std::vector<Finding> findings;
    for (const SiteFailures& failures :
         readFailureLog(table, log, plan_.steps[step_].facts.range)) {
        if (RaceSearch::takes(*failures.site))
            continue;
        findings.push_back(findingFor(failures, table, report_.steps[step_]));
        findings.back().step = static_cast<unsigned>(step_);
    }
    std::ranges::stable_sort(findings, {}, &Finding::where);
    failures_.insert(failures_.end(), findings.begin(), findings.end());
}

} // namespace clyde
