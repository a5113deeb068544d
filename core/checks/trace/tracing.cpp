#include "checks/trace/tracing.h"

#include "checks/look/looker.h"
#include "checks/trace/trace.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

using PointKind = TracePoint::Kind;

/// A race or an unset read of this work-item, which the traced run has no check for.
std::optional<WatchedAccess> failingAccessOf(const Looker& looker, const TraceQuestion& question)
{
    std::optional<WatchedAccess> found;
    for (const Finding& finding : looker.settledFindings()) {
        const auto sample =
            std::ranges::find(finding.samples, question.items.at(0), &Sample::globalId);
        const bool isAround = question.around && question.around->line == finding.where.line;
        if (sample != finding.samples.end() && sample->touch &&
            finding.step == looker.askedStep() && finding.frame == looker.plan.frameOfFindings() &&
            (!found || isAround))
            found = traceOfSample(finding, *sample).watched;
    }
    return found;
}

/// The number of the step at which the trace is to open; it warns if there is no such step.
std::optional<std::uint64_t> openingOf(Looker& looker, const Trace& trace,
                                       const TraceQuestion& question)
{
    const Location line = looker.inSources(*question.around);
    if (const auto number = trace.firstNumberAt(line, question.opensAt))
        return number;
    const auto visit = trace.firstNumberAt(line, PointKind::Statement);
    const std::string message =
        question.opensAt == PointKind::Failure
            ? "In the traced run, this work-item does not fail here"
            : (question.opensAt == PointKind::Touch && visit
                   ? "The trace does not show this work-item at that element, and so opens at "
                     "the line's first visit"
                   : "This work-item never comes to this line");
    looker.report.findings.push_back(
        {.message = message, .where = line, .severity = Severity::Warning});
    return visit;
}

std::shared_ptr<const Trace> traceOf(Looker& looker, const BuiltProgram& program, const Size3& item,
                                     std::uint64_t skipped,
                                     const std::optional<WatchedAccess>& watched)
{
    const protocol::StepFacts& facts = looker.plan.steps[looker.askedStep()].facts;
    const NDRange& range = facts.range;
    Size3 own{};
    std::ranges::transform(item, range.offset, own.begin(), std::minus());
    if (!std::ranges::equal(own, range.global, std::less()))
        throw Refusal(fmt::format(
            "There is no work-item {} in this launch: {}",
            idText(item, item[2] != 0 ? 3 : std::max(range.dimensions, item[1] != 0 ? 2U : 1U)),
            rangeText(looker.report.steps[looker.askedStep()])));
    const auto table = unpacked<TraceTable>(program.rewritten->table.ofPasses.at(Pass::Trace));
    // After the events comes room for one that is not kept.
    const std::uint64_t words = table.firstEvent + trace_log::eventWords + trace_log::largestValue;
    Asked asked{numberOf(own, range.global), skipped};
    std::ranges::copy(own, asked.begin() + Ask::X);
    const WorkerClient::KernelResult result =
        looker.runUpTo(program, looker.askedStep(),
                       watched ? watching(asked, watched->object, watched->touch) : asked, words);
    looker.report.steps[looker.askedStep()].kernelMs = result.ms;
    Trace::Origin origin{static_cast<unsigned>(looker.askedStep()), item, range.dimensions, skipped,
                         facts.arguments};
    if (watched && watched->isFailure)
        origin.failingTouch = watched->where;
    auto trace =
        std::make_shared<Trace>(table, program.rewritten->table, result.results, std::move(origin));
    if (trace->statementsRun() == 0)
        throw std::runtime_error("the driver has recorded no step. Try the option -cl-opt-disable");
    return trace;
}

/// So that what is printed beside a trace is what the traced run made.
void takeResultsOfRun(Looker& looker)
{
    if (!looker.report.timings || looker.askedStep() + 1 != looker.plan.steps.size() ||
        looker.plan.frames > 1 || !looker.plan.swaps.empty())
        return;
    looker.report.timings->kernelMs = 0;
    for (const StepReport& step : looker.report.steps)
        looker.report.timings->kernelMs += step.kernelMs;
    for (BufferReport& buffer : looker.report.buffers)
        if (buffer.after && buffer.after != buffer.before)
            buffer.after = std::make_shared<Array>(
                looker.launcher.fetch(*looker.plan.bufferNamed(buffer.name)));
}

} // namespace

TraceQuestion traceOfSample(const Finding& finding, const Sample& sample)
{
    TraceQuestion question{{sample.globalId}, finding.where};
    question.frame = finding.frame;
    const Seen seen = seenOf(finding);
    if (sample.touch) {
        question.opensAt = PointKind::Touch;
        question.watched = {finding.where, finding.buffer, *sample.touch, seen == Seen::InShadow};
    } else if (seen == Seen::AtSite || seen == Seen::InEndlessLoop) {
        question.opensAt = PointKind::Failure;
    } else if (seen == Seen::InVote) {
        // The work-item never gets to the barrier. The first note has where it went another way.
        question.around = finding.related.at(0).where;
    }
    return question;
}

std::optional<TraceQuestion> traceOfPartner(const Finding& finding, const Sample& sample)
{
    if (!sample.partner || finding.otherAccesses == 0)
        return std::nullopt;
    Finding otherSide = finding;
    otherSide.where = finding.related[0].where;
    return traceOfSample(otherSide, {.globalId = *sample.partner, .touch = sample.touch});
}

void addTraces(Looker& looker, TraceQuestion question, bool followsFindings)
{
    if (followsFindings && !question.watched)
        question.watched = failingAccessOf(looker, question);
    const Launch& launch = looker.prepared.launch;
    const protocol::purpose::Trace purpose{
        launch.debug && launch.checks.value_or(defaultChecks()).contains(Check::Races),
        question.showsLocalMemory};
    looker.look(purpose, "the trace", [&](const BuiltProgram& program) {
        std::uint64_t skipped = question.skipped;
        auto first = traceOf(looker, program, question.items.at(0), skipped, question.watched);
        const auto wanted = question.around ? openingOf(looker, *first, question) : std::nullopt;
        // Large values fill a trace sooner, and then less of it can come before the wanted
        // step.
        for (std::uint64_t lead = first->size() / 2;
             wanted && *wanted > skipped + first->size() && lead > 0; lead /= 4)
            first = traceOf(looker, program, question.items[0],
                            skipped = *wanted - 1 - std::min(lead, *wanted - 1), question.watched);
        looker.report.answers.traceStart =
            std::min<std::size_t>(wanted.value_or(skipped + 1) - skipped - 1,
                                  std::max<std::size_t>(first->size(), 1) - 1);
        looker.report.answers.traces = {first};
        takeResultsOfRun(looker);
        if (question.items.size() > 1)
            looker.report.answers.traces.push_back(
                traceOf(looker, program, question.items[1], skipped, {}));
    });
}

} // namespace clyde
