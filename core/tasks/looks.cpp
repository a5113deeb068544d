#include "tasks/looks.h"

#include "checks/count/counting.h"
#include "checks/deep/deep_check.h"
#include "checks/failing/failing_items.h"
#include "checks/look/looker.h"
#include "checks/probe/probing.h"
#include "tasks/execution.h"

namespace clyde {

namespace {

void addPartner(Looker& looker, const TraceQuestion& question)
{
    Answers& answers = looker.report.answers;
    Answers first = std::exchange(answers, {});
    addTraces(looker, question, false);
    if (!answers.traces.empty()) {
        first.traces.push_back(answers.traces[0]);
        first.partnerStart = answers.traceStart;
    }
    answers = std::move(first);
}

std::uint64_t frameOf(const Questions& questions, const Plan& plan)
{
    if (questions.trace && questions.trace->frame)
        return *questions.trace->frame;
    if (questions.failuresOf && questions.failuresOf->frame)
        return *questions.failuresOf->frame;
    return questions.frame.value_or(questions.runsFirst ? plan.frame : plan.frames - 1);
}

} // namespace

std::optional<unsigned> hangingStepOf(const Report& report)
{
    for (const Finding& finding : report.findings)
        if (finding.kind == FindingKind::Timeout && !finding.samples.empty())
            return finding.step;
    return std::nullopt;
}

Report lookInto(Session& session, Launch launch, RunOptions options, const Questions& questions)
{
    options.staysWarm = true;
    if (!questions.runsFirst)
        launch.expectedBuffers.clear();
    return session.perform(launch, options,
                           [&](PreparedLaunch& prepared) { lookInto(prepared, questions); });
}

void lookInto(PreparedLaunch& prepared, const Questions& questions)
{
    Looker looker(prepared, questions.step, questions.hangingStep);
    if (questions.runsFirst) {
        Execution(prepared).run();
        looker.hangingStep = hangingStepOf(prepared.report);
        if (!prepared.report.timings && !(looker.hangingStep && questions.trace))
            return;
        if (frameOf(questions, prepared.plan) < prepared.plan.frame)
            looker.hangingStep.reset();
    }
    looker.moveTo(frameOf(questions, prepared.plan));
    if (questions.runsFirst && looker.hangingStep)
        return addTraces(looker, *questions.trace, questions.runsFirst);
    if (questions.trace)
        addTraces(looker, *questions.trace, questions.runsFirst);
    if (questions.partner && prepared.report.answers.traces.size() == 1)
        addPartner(looker, *questions.partner);
    for (const Probe& probe : questions.probes)
        addProbe(looker, probe);
    if (questions.writers)
        findWriters(looker, *questions.writers);
    if (questions.failuresOf || questions.failuresOnLine)
        prepared.report.answers.failingItems.emplace();
    if (const auto& finding = questions.failuresOf)
        markFailures(looker, finding->kind, finding->where, finding->step.value_or(0));
    if (questions.failuresOnLine)
        markFailuresOn(looker, *questions.failuresOnLine);
    if (questions.wantsCoverage)
        prepared.report.answers.coverage =
            countLaunch(prepared, protocol::purpose::Count::Coverage);
    // Last, since it leaves the front end with the source as Oclgrind sees it.
    if (questions.runsFirst)
        runDeepCheckIfAsked(prepared);
}

} // namespace clyde
