#include "hosts/check/overdue_launches.h"

#include "checks/hang/loop_verdict.h"
#include "log/wording.h"
#include "run/launcher.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

bool onlyRunsLong(const FailureRecord& record)
{
    return integerOf<int>(record.sample.values.at(0)) == static_cast<int>(LoopVerdict::RunsLong);
}

} // namespace

OverdueLaunches::Running OverdueLaunches::describe(const protocol::StillRunning& notice) const
{
    const protocol::SeenLaunch& launch = notice.launch;
    const Signature& kernel = context_.source.kernel(launch.kernel).offer.signature;
    const SiteTable& table = context_.source.twin(launch.twin).table;
    const std::string message = fmt::format(
        "`{}` did not finish in {:.3g} s", kernel.name,
        notice.seconds < 1 ? timeLimitOf(context_.request.settings) : std::floor(notice.seconds));
    std::vector<Note> loops;
    for (SiteFailures& loop : readFailureLog(table, notice.words, launch.range, launch.stamp)) {
        if (loop.site->pass != Pass::Hang)
            continue;
        std::erase_if(loop.records, onlyRunsLong);
        if (loop.records.empty()) {
            loops.push_back({loop.site->where, "this loop has run for thousands of turns"});
            continue;
        }
        Finding finding = findingOf<Pass::Hang>(loop, table, context_.stepOf(launch));
        finding.message = message + "; " + finding.message;
        return {launch, finding, notice.seconds, true};
    }
    for (const Site& site : table.sites)
        if (site.pass == Pass::Hang && site.isGap)
            loops.push_back({site.where, "it may be in this loop, which holds a barrier"});
    Finding finding{.kind = FindingKind::Timeout,
                    .message = message,
                    .where = kernel.where,
                    .advice = "No loop was found that cannot end, so it may only be slow.",
                    .related = loops};
    if (!loops.empty()) {
        finding.where = loops[0].where;
        finding.message += "; " + loops[0].message;
        finding.related.erase(finding.related.begin());
    }
    return {launch, finding, notice.seconds};
}

bool OverdueLaunches::take(const protocol::StillRunning& notice)
{
    const Launch& settings = context_.request.settings;
    const Running& running = running_[notice.launch.stamp] = describe(notice);
    if (notice.seconds < timeLimitOf(settings))
        return false;
    if (running.cannotEnd || settings.timeoutSeconds) {
        context_.add(running.launch, {running.finding});
        running_.clear();
        return true;
    }
    if (notice.seconds < 2 * timeLimitOf(settings))
        context_.findings.notify(fmt::format(
            "launch {} of {}, on line {}. It goes on: Ctrl+C ends it, and --timeout sets a limit",
            running.launch.number, running.finding.message, running.finding.where.line));
    return false;
}

void OverdueLaunches::finish()
{
    for (auto& [stamp, running] : std::exchange(running_, {})) {
        if (!running.cannotEnd && running.seconds < timeLimitOf(context_.request.settings))
            running.finding.severity = Severity::Warning;
        context_.add(running.launch, {running.finding});
    }
}

} // namespace clyde
