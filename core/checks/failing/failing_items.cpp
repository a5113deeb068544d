#include "checks/failing/failing_items.h"

#include "checks/look/looker.h"
#include "checks/races/race_search.h"

#include <fmt/core.h>

namespace clyde {

void markFailures(Looker& looker, FindingKind kind, const Location& where, unsigned step)
{
    if (step >= looker.plan.steps.size())
        throw Refusal("The launch has changed since this finding: run it again");
    if (!looker.plan.runs(step))
        throw Refusal(fmt::format("Step {} does not run in frame {}", step + 1, looker.plan.frame));
    const NDRange& range = looker.plan.steps[step].facts.range;
    FailingItems items{kind, where, step, range,
                       std::vector<std::uint64_t>(range.items() / 64 + 1)};
    // Without its own check, an unset value has been found by the race check.
    const bool isInShadow =
        traitsOf(kind).seen == Seen::InShadow &&
        !(kind == FindingKind::Uninitialized &&
          looker.prepared.launch.checks.value_or(Checks()).contains(Check::Uninit));
    const protocol::purpose::Failing purpose{kind, where, isInShadow};
    looker.look(purpose, "the failing work-items", [&](const BuiltProgram& program) {
        if (!purpose.needsShadow)
            items.bits = looker.runUpTo(program, step, {0, 1}, items.bits.size()).results;
        else if (!RaceSearch(looker.launcher, program, looker.report)
                      .markItems(items, looker.prepared.options))
            looker.report.findings.push_back(
                {.message = "More work-items may race here: too many came before the access "
                            "that they race with. Use fewer work-items",
                 .where = where,
                 .severity = Severity::Warning});
        looker.report.answers.failingItems->push_back(
            std::make_shared<FailingItems>(std::move(items)));
    });
}

void markFailuresOn(Looker& looker, const Location& asked)
{
    const Location line = looker.inSources(asked);
    if (!looker.report.program.sources.contains(line.file))
        throw Refusal(
            fmt::format("`{}` is neither the source nor a file that it includes", line.file));
    std::set<std::tuple<std::uint64_t, unsigned, Location, FindingKind>> places;
    for (const Finding& finding : looker.settledFindings()) {
        for (const Location& place : placesOf(finding)) {
            if (place.file != line.file || place.line != line.line || finding.samples.empty())
                continue;
            if (canListItems(finding))
                places.emplace(finding.frame.value_or(0), finding.step.value_or(0), place,
                               finding.kind);
            else
                looker.report.findings.push_back(
                    {.message = "This finding has only its samples, and no list of work-items",
                     .where = place,
                     .severity = Severity::Warning});
        }
    }
    const std::uint64_t present = looker.plan.frame;
    for (const auto& [frame, step, place, kind] : places) {
        looker.prepared.frames.moveTo(frame);
        if (step == looker.namedStep.value_or(step))
            markFailures(looker, kind, place, step);
    }
    looker.prepared.frames.moveTo(present);
}

} // namespace clyde
