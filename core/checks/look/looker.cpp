#include "checks/look/looker.h"

#include "checks/hang/hang_search.h"
#include "decode/silence.h"
#include "model/text.h"
#include "run/extra_run.h"

#include <filesystem>
#include <fmt/core.h>

namespace clyde {

Looker::Looker(PreparedLaunch& prepared, std::optional<unsigned> step,
               std::optional<unsigned> hangingStep)
    : prepared(prepared), namedStep(step), hangingStep(hangingStep), plan(prepared.plan),
      report(prepared.report), launcher(prepared, true, 5 * timeLimitOf(prepared.launch))
{
    if (namedStep >= plan.steps.size())
        throw Refusal(fmt::format("There is no step {}: the launch has {}", askedStep() + 1,
                                  plan.steps.size()));
}

std::size_t Looker::askedStep() const
{
    std::size_t last = plan.steps.size() - 1;
    while (last > 0 && !plan.runs(last))
        --last;
    return namedStep.value_or(hangingStep.value_or(last));
}

void Looker::moveTo(std::uint64_t frame)
{
    if (frame >= plan.frames)
        throw Refusal(fmt::format("There is no frame {}: the launch has {}, counted from 0", frame,
                                  groupedDigits(plan.frames)));
    prepared.frames.moveTo(namedStep && plan.steps[*namedStep].runsOnce ? 0 : frame);
    if (!plan.runs(askedStep()))
        throw Refusal(fmt::format("No work-item of step {} runs in frame {}: choose another",
                                  askedStep() + 1, plan.frame));
}

Location Looker::inSources(Location where) const
{
    where.file = where.file.empty() ? prepared.launch.source : where.file;
    for (const auto& [file, text] : report.program.sources)
        if (std::error_code error; std::filesystem::equivalent(file, where.file, error))
            where.file = file;
    return where;
}

std::vector<Finding> Looker::settledFindings() const
{
    Report settled{.program = {.sources = report.program.sources}, .findings = report.findings};
    settleFindings(settled, prepared.launch);
    settled.findings.insert(settled.findings.end(), settled.excused.silenced.begin(),
                            settled.excused.silenced.end());
    return settled.findings;
}

/// Refuses what would only wait for the time limit again.
bool Looker::meetsHang(const protocol::Rewrite& request) const
{
    const std::optional<unsigned>& hanging = hangingStep;
    if (!hanging ||
        (askedStep() < *hanging && request.isFor<protocol::purpose::Writers>() == nullptr))
        return false;
    if (askedStep() > *hanging)
        throw Refusal(fmt::format("Step {} never starts, since step {} never ends", askedStep() + 1,
                                  *hanging + 1));
    if (request.isFor<protocol::purpose::Trace>() == nullptr)
        throw Refusal("The kernel never ends, so only a trace can look into it");
    if (plan.steps[askedStep()].repeat > 1)
        throw Refusal("To trace a step that never ends, set its `repeat` to 1");
    return true;
}

void Looker::look(const protocol::Purpose& purpose, const std::string& what,
                  const std::function<void(const BuiltProgram&)>& work)
{
    protocol::Rewrite request = guardedRequestFor(prepared);
    request.purpose = purpose;
    if (const auto* failing = request.isFor<protocol::purpose::Failing>();
        failing != nullptr && failing->needsShadow)
        request.checks.insert(Check::Races);
    if (meetsHang(request)) {
        request = withLoopWatch(std::move(request));
        // PoCL 7's optimiser loses the trace of a kernel whose loops are watched.
        if (prepared.device.driver.optimiserMayCrash)
            prepared.builder.turnOptimiserOff();
    }
    // What was asked for is missing, so the run is no success.
    if (!tryExtraRun(prepared, what, request, work))
        report.findings.back().severity = Severity::Error;
}

WorkerClient::KernelResult Looker::run(const BuiltProgram& program, std::size_t step,
                                       const Asked& asked, std::uint64_t words)
{
    return launcher.run(program, step, [&](const protocol::HiddenArgument& hidden) {
        return hidden.kind == protocol::HiddenArgument::Kind::Results
                   ? protocol::KernelArgument{protocol::KernelArgument::Kind::Results, words * 8}
                   : valueArgument(asked.at(hidden.number));
    });
}

WorkerClient::KernelResult Looker::runUpTo(const BuiltProgram& program, std::size_t last,
                                           const Asked& asked, std::uint64_t words)
{
    launcher.start();
    for (std::size_t step = 0; step < last; ++step)
        run(program, step, {UINT64_MAX, 0}, 1);
    return run(program, last, asked, words);
}

Asked watching(Asked asked, const std::string& object, const Touch& touch)
{
    asked[Ask::Name] = hashOf(object);
    asked[Ask::Start] = touch.first;
    asked[Ask::Bytes] = touch.size;
    asked[Ask::Interval] = touch.interval ? *touch.interval + 1 : 0;
    return asked;
}

} // namespace clyde
