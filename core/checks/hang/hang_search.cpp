#include "checks/hang/hang_search.h"

#include "checks/hang/loop_verdict.h"
#include "log/wording.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

bool cannotEnd(const SiteFailures& loop)
{
    return integerOf<int>(loop.records.at(0).sample.values.at(0)) !=
           static_cast<int>(LoopVerdict::RunsLong);
}

struct SlowLoop {
    Finding finding;
    bool cannotEnd = false;
};

std::optional<SlowLoop> findSlowLoop(PreparedLaunch& prepared, Launcher& launcher,
                                     const Attempt& attempt, std::size_t last)
{
    const std::optional<BuiltProgram> watched =
        prepared.builder.tryRewritten(withLoopWatch(attempt.request));
    if (!watched || !watched->rewritten)
        return std::nullopt;
    launcher.start();
    for (std::size_t step = 0; step <= last; ++step) {
        const SiteTable& table = watched->rewritten->table;
        std::vector<SiteFailures> loops = readFailureLog(table, launcher.run(*watched, step).log,
                                                         prepared.plan.steps[step].facts.range);
        std::erase_if(loops,
                      [](const SiteFailures& site) { return site.site->pass != Pass::Hang; });
        if (loops.empty())
            continue;
        if (step < last)
            break;
        const SiteFailures& loop = *std::ranges::max_element(loops, {}, cannotEnd);
        return SlowLoop{findingOf<Pass::Hang>(loop, table, prepared.report.steps[step]),
                        cannotEnd(loop)};
    }
    return std::nullopt;
}

} // namespace

protocol::Rewrite withLoopWatch(protocol::Rewrite request)
{
    request.watchesLoops = true;
    // Loops that are cut short leave values that no proof foresaw.
    request.usesProofs = false;
    request.checks.insert({Check::Bounds, Check::Division});
    request.checks.erase(Check::Races);
    return request;
}

void addTimeout(PreparedLaunch& prepared, Launcher& launcher, const Attempt& attempt,
                std::size_t step)
{
    const Signature& kernel = *prepared.plan.steps[step].kernel;
    const std::string message =
        fmt::format("`{}` did not finish in {} s", kernel.name, launcher.timeLimit);
    prepared.report.findings.push_back(
        {.kind = FindingKind::Timeout,
         .message = message,
         .where = kernel.where,
         .advice = attempt.program.rewritten
                       ? "No loop was found that cannot end, so it may only be slow: raise the "
                         "time limit."
                       : "Raise the time limit. If it hangs, a debug run finds the loop.",
         .step = static_cast<unsigned>(step),
         .frame = prepared.plan.frameOfFindings()});
    if (!attempt.program.rewritten)
        return;

    prepared.pool.dropSpent();
    std::optional<SlowLoop> loop;
    try {
        loop = findSlowLoop(prepared, launcher, attempt, step);
    } catch (const os::Stopped&) {
        throw;
    } catch (const std::exception&) {
        // The second run is a bonus: however it fails, the timeout stands.
        return;
    }
    if (loop && loop->cannotEnd) {
        loop->finding.message = fmt::format("{}; {}", message, loop->finding.message);
        loop->finding.step = static_cast<unsigned>(step);
        loop->finding.frame = prepared.plan.frameOfFindings();
        prepared.report.findings.back() = std::move(loop->finding);
    } else if (loop) {
        prepared.report.findings.back().related.push_back(
            {loop->finding.where, headline(loop->finding)});
    }
}

} // namespace clyde
