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
    attempt_.program = prepared_.builder.build(attempt_.request);
    if (!runWithRetreats()) {
        if (crash_)
            crash_->report(false);
        return;
    }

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
    if (crash_)
        crash_->report(true);
}

bool Execution::runWithRetreats()
{
    // If the user's own kernel is refused too, the retreat from the checks is not worth a word.
    const Report built = report_;
    for (;;) {
        try {
            for (step_ = 0; step_ < plan_.steps.size(); ++step_)
                if (auto problem = limitProblem(prepared_, attempt_, step_))
                    throw Refusal(std::move(*problem));
            runAllTurns();
            return true;
        } catch (const Refusal& refusal) {
            if (refusal.finding.buffer.empty() && retreatFromLimit(prepared_, attempt_))
                continue;
            report_ = built;
            report_.findings.push_back(refusal.finding);
            report_.findings.back().step =
                static_cast<unsigned>(std::min(step_, plan_.steps.size() - 1));
        } catch (const WorkerDied& death) {
            report_.printed += launcher_.takePrinted();
            if (!crash_)
                crash_.emplace(prepared_, launcher_, attempt_, step_, death.what());
            if (crash_->retreat(attempt_))
                continue;
            report_.findings.insert(report_.findings.end(), failures_.begin(), failures_.end());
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
        if (failures.site->isGap) {
            const Note gap{failures.site->where, failures.site->text};
            if (std::ranges::find(report_.checking.unchecked, gap) ==
                report_.checking.unchecked.end())
                report_.checking.unchecked.push_back(gap);
            continue;
        }
        findings.push_back(findingFor(failures, table, report_.steps[step_]));
        findings.back().step = static_cast<unsigned>(step_);
    }
    std::ranges::stable_sort(findings, {}, &Finding::where);
    failures_.insert(failures_.end(), findings.begin(), findings.end());
}

} // namespace clyde
