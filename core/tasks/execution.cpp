#include "tasks/execution.h"

#include "checks/assert/assert_parameters.h"
#include "checks/hang/hang_search.h"
#include "checks/screen/screened_failure.h"
#include "decode/failure_findings.h"
#include "decode/silence.h"
#include "run/crash_retreat.h"
#include "run/limit_retreat.h"
#include "tasks/frame_batches.h"
#include "tasks/results.h"

#include <algorithm>

namespace clyde {

namespace {

struct ScreenHasFailed {};

} // namespace

Execution::Execution(PreparedLaunch& prepared)
    : prepared_(prepared), plan_(prepared.plan), report_(prepared.report),
      launcher_(prepared, prepared.options.staysWarm || prepared.options.repeat > 0,
                timeLimitOf(prepared.launch)),
      attempt_{rewriteRequestFor(plan_, prepared.device,
                                 prepared.launch.checks.value_or(defaultChecks()))}
{
    attempt_.request.usesProofs = prepared.options.usesProofs;
    attempt_.request.mayScreen = true;
}

void Execution::run()
{
    const std::vector<bool> wanted = wantedBuffers(prepared_);
    launcher_.maySkipCopies = prepared_.options.allocateResult != nullptr;
    build();
    if (!runWithRetreats([this] { runAllTurns(); })) {
        if (crash_)
            crash_->report(false);
        return;
    }

    reportProgress();
    if (!plan_.hasFrames)
        addAssertParameterFindings();
    fetchResults(prepared_, launcher_, wanted);
    timings_.downloadMs = launcher_.downloadMs();
    if (!plan_.hasFrames)
        timings_.kernelMs += races_->finish(prepared_.builder, attempt_.request, prepared_.options);
    timings_.buildMs = prepared_.builder.elapsedMs();
    report_.timings = timings_;
    if (crash_)
        crash_->report(true);
}

void Execution::build()
{
    attempt_.program = prepared_.builder.build(attempt_.request);
}

Execution::Ending Execution::runPart(std::uint64_t first, std::uint64_t end)
{
    if (std::exchange(reportedEnd_, std::nullopt) != first) {
        failures_.clear();
        firstReported_ = first;
    }
    const std::vector<Finding> earlier = failures_;
    const bool hasEnded = runWithRetreats([&] {
        failures_ = earlier;
        bringBuffersTo(first);
        position_.reset();
        prepared_.frames.saveCheckpointIfDue(launcher_);
        std::vector<double> stepMs(plan_.steps.size());
        timings_.kernelMs = runFrames(end, stepMs);
        if (!plan_.hasFrames) {
            timings_.kernelMs += finishFrame();
            hasNewError_ = mergeFailuresFrom(0);
        }
    });
    if (hasEnded) {
        position_ = reportedEnd_ = plan_.frame + 1;
        reportProgress();
        timings_.buildMs = prepared_.builder.elapsedMs();
        report_.timings = timings_;
    }
    if (crash_)
        crash_->report(hasEnded);
    crash_.reset();
    return !hasEnded ? Ending::Broken : (hasNewError_ ? Ending::AtNewError : Ending::Done);
}

void Execution::bringBuffersTo(std::uint64_t frame)
{
    prepared_.frames.moveTo(frame);
    launcher_.timeLimit = timeLimitOf(prepared_.launch);
    if (launcher_.hasBuffers()) {
        if (std::exchange(position_, std::nullopt) != frame)
            launcher_.restart();
    } else {
        // Other work may have pushed the program out of the worker, or have ended the worker.
        if (launcher_.starts() > 0)
            attempt_.rebuild(prepared_.builder);
        launcher_.start();
    }
    position_ = frame;
}

void Execution::saveCheckpointAt(std::uint64_t frame)
{
    bringBuffersTo(frame);
    prepared_.frames.saveCheckpoint(launcher_);
}

void Execution::regainBuffers()
{
    if (!reportedEnd_ || (position_ == reportedEnd_ && launcher_.hasBuffers()))
        return;
    const std::uint64_t last = *reportedEnd_ - 1;
    bringBuffersTo(last + 1);
    prepared_.frames.moveTo(last);
}

void Execution::addAssertParameterFindings()
{
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        if (plan_.steps[step].kernel->usesAssertParameters && plan_.runs(step) &&
            attempt_.request.checks.contains(Check::Assert))
            addAssertParameterFinding(prepared_, launcher_, step);
}

bool Execution::runWithRetreats(const std::function<void()>& work)
{
    // If the user's own kernel is refused too, the retreat from the checks is not worth a word.
    const Report built = report_;
    for (;;) {
        try {
            for (step_ = 0; step_ < plan_.steps.size(); ++step_)
                if (auto problem = limitProblem(prepared_, attempt_, step_))
                    throw Refusal(std::move(*problem));
            step_ = 0;
            work();
            timings_.kernelMs += std::exchange(screenMs_, 0);
            if (const auto seen = std::exchange(screened_, std::nullopt);
                seen && std::ranges::none_of(failures_, [&](const Finding& finding) {
                    return finding.severity == Severity::Error || finding.kind == seen->kind;
                }))
                failures_.push_back(*seen);
            return true;
        } catch (const ScreenHasFailed&) {
            attempt_.request.mayScreen = false;
            build();
            continue;
        } catch (const Refusal& refusal) {
            // The planner's refusal of a later frame has nothing to do with the checks.
            if (refusal.finding.frame || refusal.finding.kind == FindingKind::Input) {
                reportProgress();
                report_.findings.push_back(refusal.finding);
                return false;
            }
            if (refusal.finding.buffer.empty() && retreatFromLimit(prepared_, attempt_))
                continue;
            report_ = built;
            report_.findings.push_back(refusal.finding);
            report_.findings.back().step =
                static_cast<unsigned>(std::min(step_, plan_.steps.size() - 1));
            report_.findings.back().frame = plan_.frameOfFindings();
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

void Execution::heedScreen(const WorkerClient::KernelResult& result)
{
    const std::optional<protocol::Rewritten>& rewritten = attempt_.program.rewritten;
    if (!rewritten || !rewritten->isScreen || !screenHasFailed(result.log))
        return;
    screenMs_ = result.ms;
    screened_ = screenedFinding(rewritten->table, result.log, plan_.steps[step_].facts.range);
    if (screened_) {
        screened_->step = static_cast<unsigned>(step_);
        screened_->frame = plan_.frameOfFindings();
    }
    throw ScreenHasFailed();
}

void Execution::runAllTurns()
{
    std::vector<Distribution> times(plan_.steps.size() + 1);
    for (unsigned turn = 0; turn <= prepared_.options.repeat; ++turn) {
        prepared_.frames.moveTo(0);
        const double uploadMs = launcher_.start();
        timings_.uploadMs = turn == 0 ? uploadMs : timings_.uploadMs;
        report_.printed.clear();
        failures_.clear();
        // The first of several turns only warms up.
        if (turn == 1)
            times.assign(times.size(), {});
        std::vector<double> stepMs(plan_.steps.size());
        times.back().add(runFrames(plan_.frames, stepMs));
        for (std::size_t step = 0; step < stepMs.size(); ++step)
            times[step].add(stepMs[step]);
    }
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        report_.steps[step].kernelMs = times[step].median();
    timings_.kernelMs = times.back().median();
}

double Execution::runFrames(std::uint64_t end, std::vector<double>& stepMs)
{
    FrameBatches batches(prepared_, launcher_, attempt_, end);
    for (double total = 0;;) {
        const std::size_t earlier = failures_.size();
        bool hasLogged = false;
        if (report_.frames)
            report_.frames->run = plan_.frame;
        races_.emplace(launcher_, attempt_.program, report_);
        for (step_ = 0; step_ < plan_.steps.size(); ++step_) {
            const WorkerClient::KernelResult result = races_->runStep(step_);
            heedScreen(result);
            if (plan_.runs(step_))
                report_.steps[step_].chosenLocal = result.localSize;
            report_.printed += launcher_.takePrinted();
            addFailures(result.log);
            hasLogged = hasLogged || !result.log.empty();
            stepMs[step_] = result.ms;
            total += result.ms;
        }
        step_ = plan_.steps.size() - 1;
        if (plan_.hasFrames)
            total += finishFrame();
        hasNewError_ = plan_.hasFrames && mergeFailuresFrom(earlier);
        if (hasNewError_ || plan_.frame + 1 == end) {
            launcher_.swap();
            if (report_.frames)
                report_.frames->run = plan_.frame + 1;
            return total;
        }
        total += batches.advance(hasLogged);
    }
}

double Execution::finishFrame()
{
    const std::size_t known = report_.findings.size();
    const unsigned starts = launcher_.starts();
    addAssertParameterFindings();
    const double ms = races_->finish(prepared_.builder, attempt_.request, prepared_.options);
    for (Finding& finding : std::span(report_.findings).subspan(known))
        failures_.emplace_back(std::move(finding)).frame = plan_.frameOfFindings();
    report_.findings.resize(known);
    if (launcher_.starts() == starts)
        return ms;

    // The race check's further runs need not have ended where the frame does.
    launcher_.timeLimit = timeLimitOf(prepared_.launch);
    attempt_.rebuild(prepared_.builder);
    launcher_.start();
    races_.emplace(launcher_, attempt_.program, report_);
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        races_->runStep(step);
    launcher_.takePrinted();
    return ms;
}

bool Execution::mergeFailuresFrom(std::size_t first)
{
    const auto siteOf = [](const Finding& finding) {
        return std::tuple(finding.kind, finding.step, finding.buffer, placesOf(finding));
    };
    Report fresh;
    for (Finding& finding : std::span(failures_).subspan(first)) {
        const std::span earlier = std::span(failures_).first(first);
        const auto like = std::ranges::find(earlier, siteOf(finding), siteOf);
        if (like == earlier.end()) {
            fresh.findings.push_back(std::move(finding));
        } else {
            like->count += finding.count;
            like->countIsExact = like->countIsExact && finding.countIsExact;
        }
    }
    failures_.resize(first);
    if (fresh.findings.empty())
        return false;
    failures_.insert(failures_.end(), fresh.findings.begin(), fresh.findings.end());
    fresh.program.sources = report_.program.sources;
    settleFindings(fresh, prepared_.launch);
    return fresh.status() != Status::Ok;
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
        findings.back().frame = plan_.frameOfFindings();
    }
    std::ranges::stable_sort(findings, {}, &Finding::where);
    failures_.insert(failures_.end(), findings.begin(), findings.end());
}

} // namespace clyde
