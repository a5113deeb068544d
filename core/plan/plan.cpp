#include "plan/plan.h"

#include "model/hints.h"
#include "model/text.h"
#include "plan/step_planner.h"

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

void planExpectation(const ExpectedBuffer& expected, Plan& plan, Report& report,
                     std::deque<StepPlanner>& planners)
{
    const Binding& given = expected.values;
    const BufferReport* buffer = report.buffer(given.name);
    if (buffer == nullptr) {
        std::vector<std::string> names;
        names.reserve(report.buffers.size());
        for (const BufferReport& known : report.buffers)
            names.push_back(known.name);
        throw Refusal(
            fmt::format("no step uses a buffer of that name. {}", suggestName(given.name, names)));
    }
    const std::size_t index = plan.bufferNamed(buffer->name).value_or(0);
    const BufferReport* other = report.buffer(given.text);
    const auto user =
        std::ranges::find_if(planners, [&](auto& planner) { return planner.uses(index); });
    const SharedArray values = other != nullptr
                                   ? other->before
                                   : user->arrayLike(*buffer->before, buffer->name, given.text);
    plan.expectations.push_back({index, values, expected.tolerance, given.where});
    std::ranges::find(report.buffers, buffer->name, &BufferReport::name)->expected = values;
}

} // namespace

BufferAccess PlannedBuffer::neededAccess() const
{
    if (!contents.array->format)
        return access;
    if (mayBeRead == mayBeWritten)
        return BufferAccess::ReadWrite;
    return mayBeRead ? BufferAccess::ReadOnly : BufferAccess::WriteOnly;
}

std::optional<std::size_t> Plan::bufferNamed(std::string_view name) const
{
    const auto found = std::ranges::find(buffers, name, &PlannedBuffer::name);
    if (found == buffers.end())
        return std::nullopt;
    return found - buffers.begin();
}

Plan makePlan(const PlanInputs& inputs, Report& report)
{
    const std::vector<Step> steps =
        inputs.launch.steps.empty() ? std::vector<Step>(1) : inputs.launch.steps;
    Plan plan;
    std::deque<StepPlanner> planners;
    for (unsigned i = 0; i < steps.size(); ++i) {
        report.steps.push_back({.kernel = steps[i].kernel});
        try {
            planners.emplace_back(inputs, steps[i], i, kernelFor(steps[i], inputs), plan, report)
                .run();
        } catch (const Refusal& refusal) {
            report.findings.push_back(refusal.finding);
            report.findings.back().step = i;
        }
    }
    for (const PlannedBuffer& buffer : plan.buffers)
        if (!buffer.isHidden)
            report.buffers.push_back({.name = buffer.name,
                                      .before = buffer.contents.array,
                                      .isGuess = buffer.isGuess,
                                      .isOutput = buffer.isOutput});
    if (report.status() != Status::Ok)
        return plan;

    for (const ExpectedBuffer& expected : inputs.launch.expectedBuffers) {
        try {
            planExpectation(expected, plan, report, planners);
        } catch (const Refusal& refusal) {
            report.findings.push_back({.message = fmt::format("Expected values of `{}`: {}",
                                                              expected.values.name, refusal.what()),
                                       .where = expected.values.where});
        }
    }
    return plan;
}

} // namespace clyde
