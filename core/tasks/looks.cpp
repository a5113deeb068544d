#include "tasks/looks.h"

#include "decode/failure_findings.h"
#include "model/text.h"
#include "run/execution.h"
#include "run/race_search.h"
#include "tasks/counting.h"
#include "tasks/deep_check.h"
#include "tasks/looker.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

using Look = protocol::Rewrite::Look;

void warnOfFailures(Looker& looker, const ProbedValues& values)
{
    std::uint64_t count = 0;
    std::uint64_t first = 0;
    for (std::uint64_t item = 0; item < values.range.items(); ++item)
        if (values.fails(item) && count++ == 0)
            first = item;
    if (count > 0)
        looker.report.findings.push_back(
            {.message = fmt::format("`{}` has no value in {}, where it divides by zero or reads "
                                    "out of bounds; the first is {}",
                                    excerpt(values.probe.expression), counted(count, "work-item"),
                                    values.idTextOf(first)),
             .where = values.probe.line,
             .severity = Severity::Warning});
}

void addProbe(Looker& looker, Probe asked)
{
    asked.line = looker.inSources(asked.line);
    looker.look(Look::Probe, asked, "the probe", [&](const BuiltProgram& program) {
        auto values = std::make_shared<ProbedValues>(
            ProbedValues{.probe = asked, .type = program.rewritten->probedType});
        for (std::size_t step = looker.questions.step ? looker.askedStep() : 0;
             step <= looker.askedStep(); ++step) {
            const NDRange& range = looker.plan.steps[step].facts.range;
            const std::uint64_t words = range.items() * (1 + values->type.count);
            if (words > looker.prepared.device.largestAllocation / 8)
                throw Refusal(
                    fmt::format(
                        "The probe needs {}, more than the device allows: use fewer work-items",
                        sizeInWords(words * 8)),
                    asked.line);
            std::vector<std::uint64_t> results =
                looker.runUpTo(program, step, {asked.visit, 1}, words).results;
            if (values->words.empty() || std::ranges::any_of(results, std::identity()))
                *values = {asked, static_cast<unsigned>(step), range, values->type,
                           std::move(results)};
        }
        looker.report.probes.push_back(values);
        warnOfFailures(looker, *values);
    });
}

void findWriters(Looker& looker, const WritersQuestion& question)
{
    const BufferReport* buffer = looker.report.buffer(question.buffer);
    if (buffer == nullptr)
        throw Refusal(fmt::format(
            "There is no buffer `{}`. {}", question.buffer,
            suggestName(question.buffer, mapped(looker.report.buffers, &BufferReport::name))));
    const Array& array = *buffer->before;
    if (question.element >= array.count())
        throw Refusal(fmt::format("`{}` has {}, and so no [{}]", buffer->name,
                                  counted(array.count(), "element"), question.element));
    const std::uint64_t size = array.format ? 1 : array.element.size;
    looker.look(Look::Writers, {}, "the writers", [&](const BuiltProgram& program) {
        std::vector<Finding> writers;
        looker.launcher.start();
        for (unsigned step = 0; step < looker.plan.steps.size(); ++step) {
            const std::vector<ArgumentReport>& arguments = looker.report.steps[step].arguments;
            const auto bound = std::ranges::find(arguments, buffer->name, &ArgumentReport::buffer);
            const std::string parameter = bound != arguments.end() ? bound->name : "";
            const Touch touch{question.element * size, question.count * size};
            const auto log = looker.run(program, step, watching({}, parameter, touch), 1).log;
            for (const SiteFailures& site : readFailureLog(program.rewritten->table, log,
                                                           looker.plan.steps[step].facts.range)) {
                if (site.site->kind != Site::Kind::WatchedWrite)
                    continue;
                Finding& writer = writers.emplace_back(
                    findingFor(site, program.rewritten->table, looker.report.steps[step]));
                writer.step = step;
                writer.buffer = parameter;
                for (Sample& sample : writer.samples)
                    sample.touch = touch;
            }
        }
        looker.report.writers = writers;
    });
}

void markFailures(Looker& looker, FindingKind kind, const Location& where, unsigned step)
{
    if (step >= looker.plan.steps.size())
        throw Refusal("The launch has changed since this finding: run it again");
    const NDRange& range = looker.plan.steps[step].facts.range;
    FailingItems items{kind, where, step, range,
                       std::vector<std::uint64_t>(range.items() / 64 + 1)};
    const Look how = kind <= FindingKind::Nan
                         ? Look::Failures
                         : (kind == FindingKind::DataRace ? Look::Races : Look::UnsetReads);
    looker.look(how, {where}, "the failing work-items", [&](const BuiltProgram& program) {
        if (how == Look::Failures)
            items.bits = looker.runUpTo(program, step, {0, 1}, items.bits.size()).results;
        else if (!RaceSearch(looker.launcher, program, looker.report)
                      .markItems(items, looker.prepared.options))
            looker.report.findings.push_back(
                {.message = "More work-items may race here: too many came before the access "
                            "that they race with. Use fewer work-items",
                 .where = where,
                 .severity = Severity::Warning});
        looker.report.failingItems->push_back(std::make_shared<FailingItems>(std::move(items)));
    });
}

void markFailuresOn(Looker& looker, const Location& asked)
{
    const Location line = looker.inSources(asked);
    if (!looker.report.sources.contains(line.file))
        throw Refusal(
            fmt::format("`{}` is neither the source nor a file that it includes", line.file));
    std::set<std::tuple<unsigned, Location, FindingKind>> places;
    for (const Finding& finding : looker.settledFindings()) {
        for (const Location& place : placesOf(finding)) {
            if (place.file != line.file || place.line != line.line || finding.samples.empty())
                continue;
            if (canListItems(finding))
                places.emplace(finding.step.value_or(0), place, finding.kind);
            else
                looker.report.findings.push_back(
                    {.message = "This finding has only its samples, and no list of work-items",
                     .where = place,
                     .severity = Severity::Warning});
        }
    }
    for (const auto& [step, place, kind] : places)
        if (step == looker.questions.step.value_or(step))
            markFailures(looker, kind, place, step);
}

} // namespace

std::optional<unsigned> hangingStepOf(const Report& report)
{
    for (const Finding& finding : report.findings)
        if (finding.kind == FindingKind::Timeout && !finding.samples.empty())
            return finding.step;
    return std::nullopt;
}

Report lookInto(Session& session, const Launch& launch, RunOptions options, Questions questions)
{
    options.staysWarm = true;
    return session.perform(launch, options, [&](PreparedLaunch& prepared) {
        Looker looker(prepared, questions);
        if (questions.runsFirst) {
            Execution(prepared).run();
            questions.hangingStep = hangingStepOf(prepared.report);
            if (questions.hangingStep && questions.trace)
                return addTraces(looker, *questions.trace);
            if (!prepared.report.timings)
                return;
        }
        if (questions.trace)
            addTraces(looker, *questions.trace);
        for (const Probe& probe : questions.probes)
            addProbe(looker, probe);
        if (questions.writers)
            findWriters(looker, *questions.writers);
        if (questions.failuresOf || questions.failuresOnLine)
            prepared.report.failingItems.emplace();
        if (const auto& finding = questions.failuresOf)
            markFailures(looker, finding->kind, finding->where, finding->step.value_or(0));
        if (questions.failuresOnLine)
            markFailuresOn(looker, *questions.failuresOnLine);
        if (questions.wantsCoverage)
            prepared.report.coverage = countLaunch(prepared, protocol::Rewrite::Counting::Coverage);
        // Last, since it leaves the front end with the source as Oclgrind sees it.
        if (questions.runsFirst)
            runDeepCheckIfAsked(prepared);
    });
}

} // namespace clyde
