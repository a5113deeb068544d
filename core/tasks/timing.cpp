#include "tasks/timing.h"

#include "tasks/execution.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

void requireTimes(const Timings& timings)
{
    if (!timings.areKnown())
        throw Refusal(Finding{
            FindingKind::Launch,
            "The kernel's time is not known, since this driver tells none: choose another device"});
}

Timer::Timer(PreparedLaunch& prepared)
    : program_(prepared.builder.buildUnchecked("")),
      launcher_(prepared, true, timeLimitOf(prepared.launch)),
      stepTimes_(prepared.plan.steps.size())
{
    const Plan& plan = prepared.plan;
    if (std::ranges::none_of(plan.steps, [&](const PlannedStep& step) {
            return plan.runs(&step - plan.steps.data());
        }))
        throw Refusal(fmt::format("No work-item runs in the last frame, {}, so there is nothing to "
                                  "time: use fewer frames",
                                  plan.frame));
    launcher_.start();
}

double Timer::launch()
{
    launcher_.restart();
    double total = 0;
    for (std::size_t step = 0; step < stepTimes_.size(); ++step) {
        const double ms = launcher_.run(program_, step).ms;
        stepTimes_[step].add(ms);
        total += ms;
    }
    return total;
}

std::vector<TimelineEntry> Timer::timeline()
{
    const Plan& plan = launcher_.plan;
    std::vector<TimelineEntry> entries;
    for (unsigned i = 0; i < plan.buffers.size(); ++i)
        if (const Array& array = *plan.buffers[i].contents.array; !array.isZero)
            entries.push_back({"upload " + plan.buffers[i].name,
                               launcher_.worker().upload(i, array.bytes).times});
    launcher_.restart();
    for (std::size_t step = 0; step < plan.steps.size(); ++step)
        if (plan.runs(step))
            entries.push_back(
                {plan.steps[step].kernel->name, launcher_.run(program_, step).times, true});
    for (unsigned i = 0; i < plan.buffers.size(); ++i) {
        if (!plan.buffers[i].isOutput)
            continue;
        launcher_.fetch(i);
        entries.push_back({"download " + plan.buffers[i].name, launcher_.downloadTimes()});
    }
    const std::uint64_t origin = entries.front().times.queued;
    for (TimelineEntry& entry : entries)
        for (std::uint64_t* time : {&entry.times.queued, &entry.times.submitted,
                                    &entry.times.started, &entry.times.ended})
            *time -= std::min(*time, origin);
    return entries;
}

protocol::DescribedProgram Timer::describe()
{
    return launcher_.worker().call(protocol::DescribeProgram{program_.built.program});
}

} // namespace clyde
