#include "run/execution.h"

#include "data/compare/compare.h"
#include "decode/failure_findings.h"
#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

using ArgumentKind = protocol::KernelArgument::Kind;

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

double timeLimitOf(const Launch& launch)
{
    const bool isDeep = launch.debug && launch.checks && launch.checks->contains(Check::Deep);
    return launch.timeoutSeconds.value_or(isDeep ? 300 : 10);
}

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

Execution::Execution(PreparedLaunch& prepared)
    : pool_(prepared.pool), builder_(prepared.builder), launch_(prepared.launch),
      device_(prepared.device), analysis_(prepared.analysis), plan_(prepared.plan),
      options_(prepared.options), report_(prepared.report),
      launcher_(pool_, device_, plan_, options_.staysWarm || options_.repeat > 0,
                timeLimitOf(launch_)),
      rewrite_(rewriteRequestFor(plan_, device_, launch_.checks.value_or(defaultChecks())))
{
    rewrite_.useProofs = options_.usesProofs;
}

std::vector<bool> Execution::wantedBuffers() const
{
    std::vector<bool> wanted(plan_.buffers.size(), options_.downloadsAll);
    std::vector<std::string> names;
    names.reserve(report_.buffers.size());
    for (const BufferReport& buffer : report_.buffers)
        names.push_back(buffer.name);
    for (const std::string& name : options_.download) {
        const BufferReport* buffer = report_.buffer(name);
        if (buffer == nullptr)
            throw Refusal(
                fmt::format("There is no buffer `{}`. {}", name, suggestName(name, names)));
        wanted[plan_.bufferNamed(buffer->name).value_or(0)] = true;
    }
    for (const PlannedExpectation& expectation : plan_.expectations)
        wanted[expectation.buffer] = true;
    return wanted;
}

/// What only the built kernel can tell: its largest work-group, and its own local memory.
std::optional<Finding> Execution::limitProblem(std::size_t step) const
{
    const PlannedStep& planned = plan_.steps[step];
    const auto built = program_.built.kernels.find(planned.kernel->name);
    if (built == program_.built.kernels.end())
        return std::nullopt;
    Finding finding{
        .kind = FindingKind::Launch, .where = planned.where, .step = static_cast<unsigned>(step)};

    KernelLimits limits = device_.limits();
    limits.requiredLocal = planned.kernel->requiredLocal;
    limits.kernelGroupSize = built->second.maxGroupSize;
    if (auto problem = checkRange(planned.facts.range, limits)) {
        finding.message = std::move(problem->message);
        finding.fixes = std::move(problem->fixes);
        return finding;
    }
    std::uint64_t localBytes = built->second.localMemory;
    for (const protocol::KernelArgument& argument : planned.arguments)
        localBytes += argument.kind == ArgumentKind::Local
                          ? std::min<std::uint64_t>(argument.number, INT64_MAX / 1024)
                          : 0;
    if (localBytes <= device_.localMemory)
        return std::nullopt;
    finding.message = fmt::format(
        "`{}` needs {} of local memory, but the device has {}: make its __local "
        "arrays and arguments smaller",
        planned.kernel->name, sizeInWords(localBytes), sizeInWords(device_.localMemory));
    return finding;
}

/// A checked kernel needs more registers than the user's, and that must never be blamed on them.
/// Moves to the next, more frugal program; false if this is the user's own already.
bool Execution::retreat()
{
    if (!program_.rewritten)
        return false;
    if (!std::exchange(rewrite_.isFrugal, true)) {
        if (auto pinned = builder_.tryRewritten(rewrite_)) {
            program_ = std::move(*pinned);
            return true;
        }
    }
    program_ = builder_.buildUnchecked("the device cannot launch the kernel with them added");
    return true;
}

/// With every access guarded, a crash is more likely the compiler's than the user's.
bool Execution::retreatFromOptimiser()
{
    if (!program_.isGuarded || plan_.steps[step_].kernel->recursion ||
        !rewrite_.runsGroupsSerially ||
        std::ranges::find(report_.findings, FindingKind::BarrierDivergence, &Finding::kind) !=
            report_.findings.end() ||
        !builder_.turnOptimiserOff())
        return false;
    std::optional<BuiltProgram> plain = builder_.tryRewritten(rewrite_);
    if (!plain)
        return false;
    program_ = std::move(*plain);
    return true;
}

void Execution::run()
{
    const std::vector<bool> wanted = wantedBuffers();
    if (launch_.debug && !device_.hasExtension("cl_khr_int64_base_atomics") &&
        rewrite_.checks.erase(Check::Races) > 0)
        report_.findings.push_back(
            {.kind = FindingKind::Build,
             .message = "The race check is off, because the device has no 64-bit atomics",
             .severity = Severity::Warning});
    program_ = builder_.build(rewrite_);
    // If the user's own kernel is refused too, the retreat from the checks is not worth a word.
    const Report built = report_;
    std::optional<Location> crashedOnce;
    for (;;) {
        try {
            for (step_ = 0; step_ < plan_.steps.size(); ++step_)
                if (auto problem = limitProblem(step_))
                    throw Refusal(std::move(*problem));
            runAllTurns();
            break;
        } catch (const Refusal& refusal) {
            if (refusal.finding.buffer.empty() && retreat())
                continue;
            report_ = built;
            report_.findings.push_back(refusal.finding);
            report_.findings.back().step =
                static_cast<unsigned>(std::min(step_, plan_.steps.size() - 1));
            return;
        } catch (const WorkerDied& death) {
            if (!retreatFromOptimiser())
                return addCrash(death.what());
            crashedOnce = plan_.steps[step_].kernel->where;
        } catch (const os::TimedOut&) {
            return addTimeout();
        } catch (const os::Stopped&) {
            report_.printed += launcher_.takePrinted();
            throw;
        }
    }
    if (crashedOnce)
        report_.findings.push_back(
            {FindingKind::Crash,
             "The checked kernel crashed the driver, and ran with the optimiser off", *crashedOnce,
             Severity::Warning,
             "That may be a fault of the driver's compiler, or a barrier that only part of a group "
             "reaches, which the deep check finds."});
    report_.findings.insert(report_.findings.end(), failures_.begin(), failures_.end());
    for (std::size_t step = 0; step < plan_.steps.size(); ++step)
        if (plan_.steps[step].kernel->usesAssertParameters &&
            rewrite_.checks.contains(Check::Assert))
            addAssertParameterFinding(step);
    fetchResults(wanted);
    timings_.downloadMs = launcher_.downloadMs();
    timings_.kernelMs += races_->finish(builder_, rewrite_, options_);
    timings_.buildMs = builder_.elapsedMs();
    report_.timings = timings_;
}

void Execution::runAllTurns()
{
    step_ = 0;
    std::vector<Distribution> times(plan_.steps.size() + 1);
    for (unsigned turn = 0; turn <= options_.repeat; ++turn) {
        const double uploadMs = launcher_.start();
        timings_.uploadMs = turn == 0 ? uploadMs : timings_.uploadMs;
        races_.emplace(launcher_, program_, report_);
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
    if (!program_.rewritten)
        return;
    const SiteTable& table = program_.rewritten->table;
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

void Execution::addAssertParameterFinding(std::size_t step)
{
    const PlannedStep& planned = plan_.steps[step];
    const Array integers = launcher_.fetch(planned.arguments[planned.arguments.size() - 2].number);
    const Array real = launcher_.fetch(planned.arguments.back().number);
    const auto line = static_cast<unsigned>(loadAs<std::uint64_t>(integers.at(0)));
    if (line == 0)
        return;
    // The convention stores no file, so take the one that has a __LINE__ on that line.
    Location where{planned.kernel->where.file, line, 1};
    std::set<std::string> files;
    for (const Location& use : analysis_.lineMacroUses)
        if (use.line == line)
            files.insert(use.file);
    if (!files.empty() && !files.contains(where.file))
        where.file = *files.begin();
    const std::string_view text = lineOf(report_.sources[where.file], line);
    where.column = static_cast<unsigned>(std::min(text.find_first_not_of(" \t"), text.size())) + 1;

    const std::vector<NamedValue> values{{"unsigned", {loadNumber(integers.at(1), Scalar::ULong)}},
                                         {"signed", {loadNumber(integers.at(1), Scalar::Long)}},
                                         {"float", {loadNumber(real.at(0), Scalar::Float)}}};
    report_.findings.push_back({.kind = FindingKind::Assertion,
                                .message = excerpt(text, 120),
                                .where = where,
                                .step = static_cast<unsigned>(step),
                                .countIsExact = false,
                                .samples = {{.values = values, .hasIds = false}}});
}

void Execution::fetchResults(const std::vector<bool>& wanted)
{
    for (BufferReport& buffer : report_.buffers) {
        const std::size_t index = plan_.bufferNamed(buffer.name).value_or(0);
        if (wanted[index])
            buffer.after = plan_.buffers[index].mayBeWritten
                               ? std::make_shared<Array>(launcher_.fetch(index))
                               : buffer.before;
    }
    for (const PlannedExpectation& expectation : plan_.expectations) {
        const BufferReport& buffer = *report_.buffer(plan_.buffers[expectation.buffer].name);
        if (auto mismatch = compareArrays(buffer.name, *buffer.after, *expectation.values,
                                          expectation.tolerance)) {
            mismatch->where = expectation.where;
            report_.findings.push_back(std::move(*mismatch));
        }
    }
    excuseExpectedNans(plan_, report_);
}

void Execution::addCrash(const std::string& cause)
{
    report_.printed += launcher_.takePrinted();
    report_.findings.insert(report_.findings.end(), failures_.begin(), failures_.end());
    report_.findings.push_back(crashFinding(plan_, step_, cause, report_.checks));
}

std::optional<Finding> Execution::findEndlessLoop(bool& isCertain)
{
    const std::optional<BuiltProgram> watched = builder_.tryRewritten(withLoopWatch(rewrite_));
    if (!watched || !watched->rewritten)
        return std::nullopt;
    launcher_.start();
    for (std::size_t step = 0; step <= step_; ++step) {
        const SiteTable& table = watched->rewritten->table;
        std::vector<SiteFailures> loops =
            readFailureLog(table, launcher_.run(*watched, step).log, plan_.steps[step].facts.range);
        std::erase_if(loops,
                      [](const SiteFailures& site) { return site.site->kind != Site::Kind::Loop; });
        if (loops.empty())
            continue;
        if (step < step_)
            break;
        const SiteFailures& loop = *std::ranges::max_element(loops, {}, cannotEnd);
        isCertain = cannotEnd(loop);
        return findingFor(loop, table, report_.steps[step]);
    }
    return std::nullopt;
}

void Execution::addTimeout()
{
    const Signature& kernel = *plan_.steps[step_].kernel;
    report_.printed += launcher_.takePrinted();
    report_.findings.insert(report_.findings.end(), failures_.begin(), failures_.end());
    const std::string message =
        fmt::format("`{}` did not finish in {} s", kernel.name, launcher_.timeLimit);
    report_.findings.push_back(
        {.kind = FindingKind::Timeout,
         .message = message,
         .where = kernel.where,
         .advice = program_.rewritten
                       ? "No loop was found that cannot end, so it may only be slow: raise the "
                         "time limit."
                       : "Raise the time limit. If it hangs, a debug run finds the loop.",
         .step = static_cast<unsigned>(step_)});
    if (!program_.rewritten)
        return;

    pool_.dropSpent();
    bool isCertain = false;
    std::optional<Finding> loop;
    try {
        loop = findEndlessLoop(isCertain);
    } catch (const os::Stopped&) {
        throw;
    } catch (const std::exception&) {
        // The second run is a bonus: however it fails, the timeout stands.
        return;
    }
    if (loop && isCertain) {
        loop->message = fmt::format("{}; {}", message, loop->message);
        loop->step = static_cast<unsigned>(step_);
        report_.findings.back() = std::move(*loop);
    } else if (loop) {
        report_.findings.back().related.push_back({loop->where, headline(*loop)});
    }
}

} // namespace clyde
