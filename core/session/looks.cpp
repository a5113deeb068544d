#include "session/looks.h"

#include "model/text.h"
#include "model/trace.h"
#include "session/counting.h"
#include "session/deep_check.h"
#include "session/execution.h"
#include "session/extra_run.h"
#include "session/failure_findings.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

using Look = ipc::Rewrite::Look;

class Looker {
public:
    Looker(PreparedLaunch& prepared, const Questions& questions)
        : prepared_(prepared), questions_(questions), plan_(prepared.plan),
          report_(prepared.report),
          launcher_(prepared.pool, prepared.device, plan_, true, 5 * timeLimitOf(prepared.launch))
    {
        if (askedStep() >= plan_.steps.size())
            throw Refusal(fmt::format("There is no step {}: the launch has {}", askedStep() + 1,
                                      plan_.steps.size()));
    }

    void trace(const TraceQuestion& question)
    {
        look(Look::Trace, {}, "the trace", [&](const BuiltProgram& program) {
            std::uint64_t skipped = question.skipped;
            auto first = traceOf(program, question.items.at(0), skipped);
            const auto wanted = question.around ? first->firstNumberAt(inSources(*question.around),
                                                                       question.isOfFailure)
                                                : std::nullopt;
            // Large values fill a trace sooner, and then less of it can come before the wanted
            // step.
            for (std::uint64_t lead = first->size() / 2;
                 wanted && *wanted > skipped + first->size() && lead > 0; lead /= 4)
                first = traceOf(program, question.items[0],
                                skipped = *wanted - 1 - std::min(lead, *wanted - 1));
            if (question.around && !wanted)
                report_.findings.push_back(
                    {.message = question.isOfFailure
                                    ? "In the traced run, this work-item does not fail here"
                                    : "This work-item never comes to this line",
                     .where = inSources(*question.around),
                     .severity = Severity::Warning});
            report_.traceStart = std::min<std::size_t>(wanted.value_or(skipped + 1) - skipped - 1,
                                                       std::max<std::size_t>(first->size(), 1) - 1);
            report_.traces = {first};
            takeResultsOfRun();
            if (question.items.size() > 1)
                report_.traces.push_back(traceOf(program, question.items[1], skipped));
        });
    }

    void probe(Probe asked)
    {
        asked.line = inSources(asked.line);
        look(Look::Probe, asked, "the probe", [&](const BuiltProgram& program) {
            auto values = std::make_shared<ProbedValues>(
                ProbedValues{.probe = asked, .type = program.rewritten->probedType});
            for (std::size_t step = questions_.step ? askedStep() : 0; step <= askedStep();
                 ++step) {
                const NDRange& range = plan_.steps[step].facts.range;
                const std::uint64_t words = range.items() * (1 + values->type.count);
                if (words > prepared_.device.largestAllocation / 8)
                    throw Refusal(
                        fmt::format(
                            "The probe needs {}, more than the device allows: use fewer work-items",
                            sizeInWords(words * 8)),
                        asked.line);
                std::vector<std::uint64_t> results =
                    runUpTo(program, step, {asked.visit, 1}, words).results;
                if (values->words.empty() || std::ranges::any_of(results, std::identity()))
                    *values = {asked, static_cast<unsigned>(step), range, values->type,
                               std::move(results)};
            }
            report_.probes.push_back(values);
            warnOfFailures(*values);
        });
    }

    void findWriters(const WritersQuestion& question)
    {
        const BufferReport* buffer = report_.buffer(question.buffer);
        if (buffer == nullptr)
            throw Refusal(fmt::format(
                "There is no buffer `{}`. {}", question.buffer,
                suggestName(question.buffer, mapped(report_.buffers, &BufferReport::name))));
        const Array& array = *buffer->before;
        if (question.element >= array.count())
            throw Refusal(fmt::format("`{}` has {}, and so no [{}]", buffer->name,
                                      counted(array.count(), "element"), question.element));
        const std::uint64_t size = array.format ? 1 : array.element.size;
        look(Look::Writers, {}, "the writers", [&](const BuiltProgram& program) {
            std::vector<Finding> writers;
            launcher_.start();
            for (unsigned step = 0; step < plan_.steps.size(); ++step) {
                const std::vector<ArgumentReport>& arguments = report_.steps[step].arguments;
                const auto bound =
                    std::ranges::find(arguments, buffer->name, &ArgumentReport::buffer);
                const auto log = run(program, step,
                                     {bound != arguments.end()
                                          ? static_cast<std::uint64_t>(bound - arguments.begin())
                                          : UINT64_MAX,
                                      question.element * size, question.count * size},
                                     1)
                                     .log;
                for (const SiteFailures& site :
                     readFailureLog(program.rewritten->table, log, plan_.steps[step].facts.range))
                    if (site.site->kind == Site::Kind::WatchedWrite)
                        writers
                            .emplace_back(
                                findingFor(site, program.rewritten->table, report_.steps[step]))
                            .step = step;
            }
            report_.writers = writers;
        });
    }

    void markFailures(const Location& where)
    {
        look(Look::Failures, {where}, "the failing work-items", [&](const BuiltProgram& program) {
            report_.failingItems = std::make_shared<FailingItems>(
                runUpTo(program, askedStep(), {0, 1},
                        plan_.steps[askedStep()].facts.range.items() / 64 + 1)
                    .results);
        });
    }

private:
    using Asked = std::array<std::uint64_t, ipc::lookNumbers>;

    std::size_t askedStep() const
    {
        return questions_.step.value_or(questions_.hangingStep.value_or(plan_.steps.size() - 1));
    }

    void warnOfFailures(const ProbedValues& values)
    {
        std::uint64_t count = 0;
        std::uint64_t first = 0;
        for (std::uint64_t item = 0; item < values.range.items(); ++item)
            if (values.fails(item) && count++ == 0)
                first = item;
        if (count > 0)
            report_.findings.push_back(
                {.message =
                     fmt::format("`{}` has no value in {}, where it divides by zero or reads "
                                 "out of bounds; the first is {}",
                                 excerpt(values.probe.expression), counted(count, "work-item"),
                                 values.idTextOf(first)),
                 .where = values.probe.line,
                 .severity = Severity::Warning});
    }

    /// With its file spelt as the front end spells it.
    Location inSources(Location where) const
    {
        where.file = where.file.empty() ? prepared_.launch.source : where.file;
        for (const auto& [file, text] : report_.sources)
            if (std::error_code error; std::filesystem::equivalent(file, where.file, error))
                where.file = file;
        return where;
    }

    /// Refuses what would only wait for the time limit again.
    bool meetsHang(Look kind) const
    {
        const std::optional<unsigned>& hanging = questions_.hangingStep;
        if (!hanging || (askedStep() < *hanging && kind != Look::Writers))
            return false;
        if (askedStep() > *hanging)
            throw Refusal(fmt::format("Step {} never starts, since step {} never ends",
                                      askedStep() + 1, *hanging + 1));
        if (kind != Look::Trace)
            throw Refusal("The kernel never ends, so only a trace can look into it");
        if (plan_.steps[askedStep()].repeat > 1)
            throw Refusal("To trace a step that never ends, set its `repeat` to 1");
        return true;
    }

    void look(Look kind, const Probe& probe, const std::string& what,
              const std::function<void(const BuiltProgram&)>& work)
    {
        ipc::Rewrite request = guardedRequestFor(prepared_);
        request.look = kind;
        request.probe = probe;
        if (meetsHang(kind))
            request = withLoopWatch(std::move(request));
        // What was asked for is missing, so the run is no success.
        if (!tryExtraRun(prepared_, what, request, work))
            report_.findings.back().severity = Severity::Error;
    }

    WorkerClient::KernelResult run(const BuiltProgram& program, std::size_t step,
                                   const Asked& asked, std::uint64_t words)
    {
        return launcher_.run(program, step, [&](const ipc::HiddenArgument& hidden) {
            return hidden.kind == ipc::HiddenArgument::Kind::Results
                       ? ipc::KernelArgument{ipc::KernelArgument::Kind::Results, words * 8}
                       : valueArgument(asked.at(hidden.parameter));
        });
    }

    WorkerClient::KernelResult runUpTo(const BuiltProgram& program, std::size_t last,
                                       const Asked& asked, std::uint64_t words)
    {
        launcher_.start();
        for (std::size_t step = 0; step < last; ++step)
            run(program, step, {UINT64_MAX, 0}, 1);
        return run(program, last, asked, words);
    }

    std::shared_ptr<const Trace> traceOf(const BuiltProgram& program, const Size3& item,
                                         std::uint64_t skipped)
    {
        const ipc::StepFacts& facts = plan_.steps[askedStep()].facts;
        const NDRange& range = facts.range;
        Size3 own{};
        std::ranges::transform(item, range.offset, own.begin(), std::minus());
        if (!std::ranges::equal(own, range.global, std::less()))
            throw Refusal(fmt::format(
                "There is no work-item {} in this launch: {}",
                idText(item, item[2] != 0 ? 3 : std::max(range.dimensions, item[1] != 0 ? 2U : 1U)),
                rangeText(report_.steps[askedStep()])));
        const TraceTable& table = program.rewritten->trace;
        // After the events comes room for one that is not kept.
        const std::uint64_t words =
            table.firstEvent + trace_log::eventWords + trace_log::largestValue;
        const WorkerClient::KernelResult result =
            runUpTo(program, askedStep(), {numberOf(own, range.global), skipped}, words);
        report_.steps[askedStep()].kernelMs = result.ms;
        return std::make_shared<Trace>(table, program.rewritten->table, result.results,
                                       Trace::Origin{static_cast<unsigned>(askedStep()), item,
                                                     range.dimensions, skipped, facts.arguments});
    }

    /// So that what is printed beside a trace is what the traced run made.
    void takeResultsOfRun()
    {
        if (!report_.timings || askedStep() + 1 != plan_.steps.size())
            return;
        report_.timings->kernelMs = 0;
        for (const StepReport& step : report_.steps)
            report_.timings->kernelMs += step.kernelMs;
        for (BufferReport& buffer : report_.buffers)
            if (buffer.after && buffer.after != buffer.before)
                buffer.after =
                    std::make_shared<Array>(launcher_.fetch(*plan_.bufferNamed(buffer.name)));
    }

    PreparedLaunch& prepared_;
    const Questions& questions_;
    const Plan& plan_;
    Report& report_;
    Launcher launcher_;
};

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
                return looker.trace(*questions.trace);
            if (!prepared.report.timings)
                return;
        }
        if (questions.trace)
            looker.trace(*questions.trace);
        for (const Probe& probe : questions.probes)
            looker.probe(probe);
        if (questions.writers)
            looker.findWriters(*questions.writers);
        if (questions.failuresAt)
            looker.markFailures(*questions.failuresAt);
        if (questions.wantsCoverage)
            prepared.report.coverage = countLaunch(prepared, ipc::Rewrite::Counting::Coverage);
        // Last, since it leaves the front end with the source as Oclgrind sees it.
        if (questions.runsFirst)
            runDeepCheckIfAsked(prepared);
    });
}

} // namespace clyde
