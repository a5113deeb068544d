#include "tasks/looker.h"

#include "decode/silence.h"
#include "model/text.h"
#include "run/execution.h"
#include "run/extra_run.h"

#include <filesystem>
#include <fmt/core.h>

namespace clyde {

Looker::Looker(PreparedLaunch& prepared, const Questions& questions)
    : prepared(prepared), questions(questions), plan(prepared.plan), report(prepared.report),
      launcher(prepared.pool, prepared.device, plan, true, 5 * timeLimitOf(prepared.launch))
{
    if (askedStep() >= plan.steps.size())
        throw Refusal(fmt::format("There is no step {}: the launch has {}", askedStep() + 1,
                                  plan.steps.size()));
}

std::size_t Looker::askedStep() const
{
    return questions.step.value_or(questions.hangingStep.value_or(plan.steps.size() - 1));
}

Location Looker::inSources(Location where) const
{
    where.file = where.file.empty() ? prepared.launch.source : where.file;
    for (const auto& [file, text] : report.sources)
        if (std::error_code error; std::filesystem::equivalent(file, where.file, error))
            where.file = file;
    return where;
}

std::vector<Finding> Looker::settledFindings() const
{
    Report settled{.findings = report.findings, .sources = report.sources};
    settleFindings(settled, prepared.launch);
    settled.findings.insert(settled.findings.end(), settled.silenced.begin(),
                            settled.silenced.end());
    return settled.findings;
}

/// Refuses what would only wait for the time limit again.
bool Looker::meetsHang(Look kind) const
{
    const std::optional<unsigned>& hanging = questions.hangingStep;
    if (!hanging || (askedStep() < *hanging && kind != Look::Writers))
        return false;
    if (askedStep() > *hanging)
        throw Refusal(fmt::format("Step {} never starts, since step {} never ends", askedStep() + 1,
                                  *hanging + 1));
    if (kind != Look::Trace)
        throw Refusal("The kernel never ends, so only a trace can look into it");
    if (plan.steps[askedStep()].repeat > 1)
        throw Refusal("To trace a step that never ends, set its `repeat` to 1");
    return true;
}

void Looker::look(Look kind, const Probe& probe, const std::string& what,
                  const std::function<void(const BuiltProgram&)>& work)
{
    protocol::Rewrite request = guardedRequestFor(prepared);
    request.look = kind;
    request.probe = probe;
    request.followsRaces = kind == Look::Trace && prepared.launch.debug &&
                           prepared.launch.checks.value_or(defaultChecks()).contains(Check::Races);
    if (request.marksWithShadow())
        request.checks.insert(Check::Races);
    if (meetsHang(kind))
        request = withLoopWatch(std::move(request));
    // What was asked for is missing, so the run is no success.
    if (!tryExtraRun(prepared, what, request, work))
        report.findings.back().severity = Severity::Error;
}

WorkerClient::KernelResult Looker::run(const BuiltProgram& program, std::size_t step,
                                       const protocol::Asked& asked, std::uint64_t words)
{
    return launcher.run(program, step, [&](const protocol::HiddenArgument& hidden) {
        return hidden.kind == protocol::HiddenArgument::Kind::Results
                   ? protocol::KernelArgument{protocol::KernelArgument::Kind::Results, words * 8}
                   : valueArgument(asked.at(hidden.parameter));
    });
}

WorkerClient::KernelResult Looker::runUpTo(const BuiltProgram& program, std::size_t last,
                                           const protocol::Asked& asked, std::uint64_t words)
{
    launcher.start();
    for (std::size_t step = 0; step < last; ++step)
        run(program, step, {UINT64_MAX, 0}, 1);
    return run(program, last, asked, words);
}

protocol::Asked watching(const protocol::Asked& asked, const std::string& object,
                         const Touch& touch)
{
    return {asked[0],    asked[1],   hashOf(object),
            touch.first, touch.size, touch.interval ? *touch.interval + 1 : 0};
}

} // namespace clyde
