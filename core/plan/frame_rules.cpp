#include "plan/frame_rules.h"

#include "model/text.h"
#include "plan/step_planner.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// "64 x 64 of float".
std::string layoutText(const PlannedBuffer& buffer)
{
    const Array& array = *buffer.contents.array;
    const std::string element =
        array.format ? fmt::format("{} in an {}_t", array.format->name(),
                                   imageTypeName(buffer.imageKind, array.shape.size()))
                     : array.element.name;
    return fmt::format("{} of {}{}", shapeText(array.shape), element, accessSuffix(buffer.access));
}

bool canChangePlaces(const PlannedBuffer& first, const PlannedBuffer& second)
{
    const Array& a = *first.contents.array;
    const Array& b = *second.contents.array;
    if (a.format || b.format)
        return layoutText(first) == layoutText(second);
    return a.bytes.size() == b.bytes.size() && a.element == b.element &&
           first.access == second.access;
}

/// False only if these steps are seen to write something, and to read nothing of it.
bool feedBack(const std::vector<const PlannedStep*>& steps)
{
    std::set<unsigned> read;
    std::set<unsigned> written;
    for (const PlannedStep* step : steps) {
        if (step->kernel->usesProgramVariables)
            return true;
        for (const auto& [index, buffer] : step->facts.buffers) {
            if (step->kernel->parameters[index].seemsRead)
                read.insert(buffer.index);
            if (step->kernel->parameters[index].seemsWritten)
                written.insert(buffer.index);
        }
    }
    return written.empty() || std::ranges::find_first_of(read, written) != read.end();
}

} // namespace

void planSwaps(const std::vector<Swap>& swaps, Plan& plan, Report& report)
{
    for (const Swap& swap : swaps) {
        if (swap.second.empty() || contains(swap.second, ","))
            throw Refusal("A swap takes the names of two buffers, such as src,dst", swap.where);
        try {
            const auto indexOf = [&](const std::string& name) {
                return static_cast<unsigned>(usedBufferNamed(name, plan, report));
            };
            const auto& pair =
                plan.swaps.emplace_back(std::array{indexOf(swap.first), indexOf(swap.second)});
            const PlannedBuffer& first = plan.buffers[pair[0]];
            const PlannedBuffer& second = plan.buffers[pair[1]];
            if (&first == &second)
                throw Refusal("they are one buffer");
            if (!canChangePlaces(first, second))
                throw Refusal(fmt::format("the first is {}, and the second {}. Make them alike",
                                          layoutText(first), layoutText(second)));
        } catch (const Refusal& refusal) {
            throw Refusal(fmt::format("`{}` and `{}` cannot be swapped: {}", swap.first,
                                      swap.second, refusal.what()),
                          swap.where);
        }
        for (const unsigned index : plan.swaps.back())
            plan.buffers[index].mayBeRead = plan.buffers[index].mayBeWritten = true;
        // What a kernel has written ends up under the other name.
        const auto [first, second] = plan.swaps.back();
        std::swap(plan.buffers[first].isOutput, plan.buffers[second].isOutput);
    }
    for (BufferReport& buffer : report.buffers)
        buffer.isOutput = plan.buffers[*plan.bufferNamed(buffer.name)].isOutput;
}

void warnOfSameWork(const Launch& launch, const Plan& plan, Report& report)
{
    const auto warn = [&](std::string message, const Location& where) {
        report.findings.push_back(
            {.message = std::move(message),
             .where = where,
             .severity = Severity::Warning,
             .advice = "To go on from each result, run frames, and swap the input and the output "
                       "after each."});
    };
    std::vector<const PlannedStep*> inEachFrame;
    bool changes = !plan.swaps.empty();
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const PlannedStep& step = plan.steps[index];
        if (step.repeat > 1 && !feedBack({&step}))
            warn(
                fmt::format("`{}` reads nothing that it writes, so its {} repeats are all the same",
                            step.kernel->name, groupedDigits(step.repeat)),
                placeOfKey(launch.steps.at(index), "repeat"));
        if (!step.runsOnce)
            inEachFrame.push_back(&step);
        changes = changes || step.sizesFollowFrame || !step.followsFrame.empty();
    }
    if (plan.frames > 1 && !changes && !feedBack(inEachFrame))
        warn(fmt::format("No frame reads what the one before it wrote, so all{} are the same",
                         plan.frames == Plan::endless ? "" : " " + groupedDigits(plan.frames)),
             launch.frames.where);
}

} // namespace clyde
