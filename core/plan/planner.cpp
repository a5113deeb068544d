#include "plan/planner.h"

#include "model/hints.h"
#include "model/text.h"
#include "plan/frame_rules.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

const Signature& kernelFor(const Step& step, const PlanInputs& inputs)
{
    std::vector<std::string> names;
    for (const Signature& kernel : inputs.kernels) {
        if (kernel.name == step.kernel || (step.kernel.empty() && inputs.kernels.size() == 1))
            return kernel;
        names.push_back(kernel.name);
    }
    const std::string& source = inputs.launch.source;
    const Location where = placeOfKey(step, "kernel");
    if (names.empty())
        throw Refusal(
            fmt::format("{} has no kernel: a kernel is a function marked __kernel", source), where);
    if (step.kernel.empty())
        throw Refusal(fmt::format("{} has several kernels. Choose {} {}", source,
                                  listInWords(names, "or"), hints::kernel.inTerminal),
                      where);
    throw Refusal(fmt::format("{} has no kernel `{}`. {}", source, step.kernel,
                              suggestName(step.kernel, names)),
                  where);
}

std::string sourceInWords(const ExpectedBuffer& expected)
{
    if (expected.source == ExpectedBuffer::Source::NumPy)
        return "NumPy gives";
    return fmt::format("{}`{}` gives",
                       expected.source == ExpectedBuffer::Source::Device ? "the device " : "",
                       expected.values.text);
}

bool isEndless(const PlanInputs& inputs)
{
    return inputs.steering != nullptr && inputs.steering->isEndless;
}

/// Makes `all` stand for this frame's sizes too.
void widenSizes(protocol::StepFacts& all, const protocol::StepFacts& facts)
{
    all.mayBeUneven = all.mayBeUneven || facts.mayBeUneven;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t global = std::max<std::uint64_t>(facts.range.global.at(axis), 1);
        const std::uint64_t offset = facts.range.offset.at(axis);
        all.range.global.at(axis) = std::max(all.range.global.at(axis), global);
        all.range.offset.at(axis) = std::max(all.range.offset.at(axis), offset);
        all.least->global.at(axis) = std::min(all.least->global.at(axis), global);
        all.least->offset.at(axis) = std::min(all.least->offset.at(axis), offset);
    }
}

} // namespace

Planner::Planner(const PlanInputs& inputs, Report& report) : inputs_(inputs), report_(report)
{
    plan_.hasFrames = !trim(inputs.launch.frames.text).empty() || isEndless(inputs);
    planSteps();
    try {
        if (report.status() == Status::Ok)
            planFrames();
    } catch (const Refusal& refusal) {
        report.findings.push_back(refusal.finding);
    }
    if (report.status() != Status::Ok)
        return;
    warnOfIdleControls(inputs.launch, report);
    for (const ExpectedBuffer& expected : inputs.launch.expectedBuffers) {
        try {
            planExpectation(expected);
        } catch (const Refusal& refusal) {
            report.findings.push_back({.message = fmt::format("Expected values of `{}`: {}",
                                                              expected.values.name, refusal.what()),
                                       .where = expected.values.where});
        }
    }
}

void Planner::planSteps()
{
    const std::vector<Step> steps =
        inputs_.launch.steps.empty() ? std::vector<Step>(1) : inputs_.launch.steps;
    for (unsigned i = 0; i < steps.size(); ++i) {
        report_.steps.push_back({.kernel = steps[i].kernel});
        try {
            steps_.emplace_back(inputs_, steps[i], i, kernelFor(steps[i], inputs_), plan_, report_)
                .run();
        } catch (const Refusal& refusal) {
            report_.findings.push_back(refusal.finding);
            report_.findings.back().step = i;
        }
    }
    for (const PlannedBuffer& buffer : plan_.buffers)
        if (!buffer.isHidden)
            report_.buffers.push_back({.name = buffer.name,
                                       .before = buffer.contents.array,
                                       .isGuess = buffer.isGuess,
                                       .isOutput = buffer.isOutput});
}

void Planner::planFrames()
{
    const Binding& frames = inputs_.launch.frames;
    if (plan_.hasFrames) {
        try {
            plan_.frames = trim(frames.text).empty() ? 1 : steps_.front().sizeOf(frames.text);
        } catch (const Refusal& refusal) {
            throw Refusal(fmt::format("The number of frames: {}", refusal.what()), frames.where);
        }
        if (plan_.frames == 0)
            throw Refusal("The number of frames is 0: use 1 or more", frames.where);
        report_.frames = {plan_.frames};
    }
    planSwaps(inputs_.launch.swaps, plan_, report_);
    // The proofs need a bound on sizes that follow the frame, so those end where the launch does.
    if (isEndless(inputs_) && std::ranges::none_of(plan_.steps, &PlannedStep::sizesFollowFrame))
        plan_.frames = Plan::endless;
    warnOfSameWork(inputs_.launch, plan_, report_);
    if (plan_.frames > 1 || inputs_.steering != nullptr)
        findFactsOfAllFrames();
}

void Planner::findFactsOfAllFrames()
{
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
        PlannedStep& step = plan_.steps[index];
        if (step.followsFrame.empty() && !step.sizesFollowFrame)
            continue;
        protocol::StepFacts& all = step.factsOfAllFrames.emplace(step.facts);
        for (const unsigned argument : step.followsFrame) {
            if (step.arguments[argument].kind == protocol::KernelArgument::Kind::Value)
                all.arguments[argument].reset();
            all.composites.erase(argument);
        }
        if (!step.sizesFollowFrame)
            continue;
        all.least = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}, all.range.offset, all.arguments};
        // Backwards, so that it ends in the first frame.
        for (plan_.frame = plan_.frames; plan_.frame > 0;) {
            --plan_.frame;
            steps_[index].followFrame(step);
            widenSizes(all, step.facts);
        }
    }
}

void Planner::moveTo(std::uint64_t frame)
{
    plan_.frame = frame;
    if (report_.frames)
        report_.frames->current = frame;
    for (std::size_t step = 0; step < steps_.size(); ++step)
        steps_[step].followFrame(plan_.steps[step]);
}

void Planner::planExpectation(const ExpectedBuffer& expected)
{
    const Binding& given = expected.values;
    const std::size_t index = usedBufferNamed(given.name, plan_, report_);
    BufferReport& buffer =
        *std::ranges::find(report_.buffers, plan_.buffers[index].name, &BufferReport::name);
    if (expected.source == ExpectedBuffer::Source::Kernel)
        kernelFor({.kernel = given.text}, inputs_);
    if (expected.source != ExpectedBuffer::Source::Values) {
        buffer.expected = expected.computed;
        if (expected.computed)
            plan_.expectations.push_back(
                {index, buffer.expected, expected.tolerance, given.where, sourceInWords(expected)});
        return;
    }
    const BufferReport* other = report_.buffer(given.text);
    const auto user = std::ranges::find_if(steps_, [&](auto& step) { return step.uses(index); });
    buffer.expected =
        other != nullptr ? other->before : user->arrayLike(*buffer.before, buffer.name, given.text);
    plan_.expectations.push_back({index, buffer.expected, expected.tolerance, given.where});
}

} // namespace clyde
