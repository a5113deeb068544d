#include "tasks/references.h"

#include "checks/look/looker.h"
#include "checks/writers/writers.h"
#include "model/text.h"
#include "plan/launch_edits.h"
#include "tasks/numpy_reference.h"
#include "tasks/preparation.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

using Source = ExpectedBuffer::Source;

bool isPending(const ExpectedBuffer& expected)
{
    return expected.source != Source::Values && !expected.computed;
}

const Signature& signatureNamed(const Report& plan, const std::string& name)
{
    return *std::ranges::find(plan.program.kernels, name, &Signature::name);
}

/// The last that writes the buffer, under either of its names if it is swapped.
std::size_t stepThatWrites(const std::string& name, PreparedLaunch& prepared)
{
    const Plan& plan = prepared.plan;
    const std::size_t buffer = plan.beforeSwaps(usedBufferNamed(name, plan, prepared.report));
    for (std::size_t step = plan.steps.size(); step-- > 0;)
        for (const auto& [parameter, facts] : plan.steps[step].facts.buffers)
            if (facts.index == buffer &&
                plan.steps[step].kernel->parameters[parameter].seemsWritten)
                return step;
    return plan.steps.size() - 1;
}

/// Each parameter gets the argument of its own name, or else the one in its place.
Bindings argumentsFor(const Signature& reference, const Signature& own, const Launch& launch,
                      const Step& step)
{
    Bindings arguments;
    for (std::size_t i = 0; i < reference.parameters.size(); ++i) {
        const Parameter& parameter = reference.parameters[i];
        const bool takesPlace = own.parameter(parameter.name) == nullptr &&
                                i < own.parameters.size() &&
                                own.parameters[i].takesBuffer() == parameter.takesBuffer() &&
                                reference.parameter(own.parameters[i].name) == nullptr;
        const Binding* given =
            findBinding(step.arguments, takesPlace ? own.parameters[i].name : parameter.name);
        if (given != nullptr)
            arguments.push_back({parameter.name, given->text});
        else if (findBinding(parameter.takesBuffer() ? launch.buffers : launch.variables,
                             parameter.name) == nullptr &&
                 parameter.kind != Parameter::Kind::Local)
            throw Refusal(fmt::format("`{}` takes `{}`, which `{}` does not: make it a variable or "
                                      "a shared buffer of that name",
                                      reference.name, parameter.name, own.name));
    }
    return arguments;
}

/// The launch with the reference kernel in the place of the one that writes the buffer, and with
/// the very same inputs.
Launch withReferenceKernel(Launch launch, const ExpectedBuffer& expected, PreparedLaunch& prepared)
{
    const std::size_t index = stepThatWrites(expected.values.name, prepared);
    Step& step = launch.steps.at(index);
    const Signature& own = signatureNamed(prepared.report, step.kernel);
    const Signature& reference = signatureNamed(prepared.report, expected.values.text);
    // Under their own names, which seed `random`, and which the parameters may not share.
    for (const ArgumentReport& argument : prepared.report.steps[index].arguments) {
        if (argument.buffer.empty())
            continue;
        if (prepared.plan.buffers[*prepared.plan.bufferNamed(argument.buffer)].name !=
                argument.spec &&
            findBinding(launch.buffers, argument.buffer) == nullptr)
            setBinding(launch.buffers, argument.buffer, argument.spec);
        setBinding(step.arguments, argument.name, argument.buffer);
    }
    // The sizes may speak of the step's own scalars and work size.
    for (const Parameter& parameter : own.parameters)
        if (const Binding* given = findBinding(step.arguments, parameter.name);
            parameter.kind == Parameter::Kind::Value && parameter.type.kind == Type::Kind::Scalar &&
            reference.parameter(parameter.name) == nullptr && given != nullptr &&
            findBinding(launch.variables, parameter.name) == nullptr)
            setBinding(launch.variables, parameter.name, given->text);
    step.arguments = argumentsFor(reference, own, launch, step);
    step.kernel = reference.name;
    if (!expected.global.empty()) {
        const Size3& global = prepared.plan.steps[index].facts.range.global;
        const std::map<std::string, std::string> sizes{{"gx", std::to_string(global[0])},
                                                       {"gy", std::to_string(global[1])},
                                                       {"gz", std::to_string(global[2])}};
        for (Bindings* bindings : {&launch.buffers, &step.arguments})
            for (Binding& binding : *bindings)
                binding.text = binding.text.starts_with('@') ? binding.text
                                                             : replaceNames(binding.text, sizes);
        step.global =
            mapped(expected.global, [&](auto& size) { return replaceNames(size, sizes); });
    }
    if (!expected.local.empty() || !expected.global.empty() || reference.requiredLocal)
        step.local = expected.local;
    return launch;
}

/// For a reference that is a run of its own.
struct ReferenceRun {
    ExpectedBuffer* expected = nullptr;
    Launch launch;
    std::string buffer;
};

/// Works out what NumPy gives, and returns the runs that the other references need.
std::vector<ReferenceRun> prepareReferences(Preparation& preparation, Launch& launch)
{
    PreparedLaunch& prepared = preparation.prepared();
    Launch same = withGuesses(prepared.launch, prepared.report);
    same.followsSource = false;
    same.expectedBuffers.clear();
    same.controls.clear();
    std::vector<ReferenceRun> runs;
    for (ExpectedBuffer& expected : launch.expectedBuffers) {
        const BufferReport* buffer = prepared.report.buffer(expected.values.name);
        if (!isPending(expected) || buffer == nullptr)
            continue;
        try {
            if (expected.source == Source::NumPy)
                expected.computed = numpyReference(expected.values.text, *buffer, preparation);
            else if (expected.source == Source::Kernel)
                runs.push_back(
                    {&expected, withReferenceKernel(same, expected, prepared), buffer->name});
            else
                runs.emplace_back(ReferenceRun{&expected, same, buffer->name}).launch.device =
                    expected.values.text;
        } catch (const Refusal& refusal) {
            throw Refusal(Finding{
                .message = fmt::format("Expected values of `{}`: {}", buffer->name, refusal.what()),
                .where = expected.values.where,
                .advice = refusal.finding.advice});
        }
    }
    return runs;
}

} // namespace

std::optional<Report> computeReferences(Session& session, Launch& launch, const RunOptions& options)
{
    if (std::ranges::none_of(launch.expectedBuffers, isPending))
        return std::nullopt;
    Report report;
    std::vector<ReferenceRun> runs;
    reportFailures(report, [&] {
        Checkpoints checkpoints;
        Preparation preparation(session.parts(), launch, options, report, true);
        preparation.analyse();
        preparation.builder().requireValidSource();
        if (preparation.plan(checkpoints))
            runs = prepareReferences(preparation, launch);
    });
    finishReport(report, launch);
    if (report.status() != Status::Ok || report.wasStopped)
        return report;
    for (const auto& [expected, other, buffer] : runs) {
        Report result = session.run(
            other, {.download = {buffer}, .staysWarm = true, .onProgress = options.onProgress});
        if (result.timings && result.status() == Status::Ok) {
            expected->computed = result.buffer(buffer)->after;
            continue;
        }
        for (Finding& finding : result.findings) {
            finding.advice =
                trim(fmt::format("This is in the run that gives the reference for `{}`. {}", buffer,
                                 finding.advice));
            finding.where = finding.where.file.empty() ? expected->values.where : finding.where;
        }
        return result;
    }
    return std::nullopt;
}

void nameWritersOfMismatches(PreparedLaunch& prepared)
{
    Report& report = prepared.report;
    if (!prepared.launch.debug || std::ranges::none_of(report.findings, [](auto& finding) {
            return finding.mismatch.has_value();
        }))
        return;
    // The answer is an extra, so nothing that befalls its run may change the report.
    Report kept = report;
    Looker looker(prepared, std::nullopt, std::nullopt);
    for (Finding& finding : kept.findings) {
        report.answers.writers.reset();
        if (finding.mismatch)
            reportFailures(report, [&] {
                findWriters(looker, {finding.buffer, finding.mismatch->worstElement});
            });
        if (!report.answers.writers)
            continue;
        const std::string element =
            finding.buffer + indexText(kept.buffer(finding.buffer)->before->shape,
                                       finding.mismatch.value().worstElement);
        for (const Finding& writer : *report.answers.writers)
            finding.related.push_back(
                {writer.where, fmt::format("{} is written here by work-item {}{}", element,
                                           idText(writer.samples.at(0).globalId, writer.dimensions),
                                           writer.samples.size() > 1 ? ", among others" : "")});
        if (report.answers.writers->empty() &&
            report.checking.unchecked.size() == kept.checking.unchecked.size() &&
            kept.checking.unchecked.empty())
            finding.advice =
                trim(fmt::format("No work-item writes {}{}. {}", element,
                                 kept.frames ? " in the last frame" : "", finding.advice));
    }
    kept.wasStopped = report.wasStopped;
    report = std::move(kept);
}

} // namespace clyde
