#include "run/frame_cursor.h"

#include "plan/planner.h"
#include "run/extra_run.h"
#include "run/launcher.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

void FrameCursor::moveTo(std::uint64_t frame)
{
    planner_.moveTo(frame);
}

protocol::RunFrames FrameCursor::takeFrames(const Launcher& launcher, const BuiltProgram& program,
                                            std::uint64_t count)
{
    const Plan& plan = planner_.plan();
    protocol::RunFrames request{.frames = count, .swaps = plan.swaps};
    std::vector<const protocol::KernelArgument*> changing;
    for (std::size_t step = 0; step < plan.steps.size(); ++step) {
        if (!plan.runs(step))
            continue;
        for (const unsigned argument : plan.steps[step].followsFrame) {
            request.changing.push_back({static_cast<unsigned>(request.steps.size()), argument});
            changing.push_back(&plan.steps[step].arguments[argument]);
        }
        request.steps.push_back(launcher.requestFor(program, step, {}));
    }
    const std::uint64_t end = plan.frame + count;
    for (; !changing.empty() && plan.frame < end; moveTo(plan.frame + 1))
        for (const protocol::KernelArgument* argument : changing)
            request.values.insert(request.values.end(), argument->value.begin(),
                                  argument->value.end());
    moveTo(end);
    return request;
}

void FrameCursor::saveCheckpoint(Launcher& launcher)
{
    const Plan& plan = planner_.plan();
    protocol::SaveCheckpoint request;
    std::uint64_t bytes = 0;
    std::uint64_t copied = 0;
    for (unsigned index = 0; index < plan.buffers.size(); ++index) {
        const std::uint64_t size = plan.buffers[index].contents.array->bytes.size();
        bytes += size;
        if (plan.buffers[index].mayBeWritten) {
            request.buffers.push_back(index);
            copied += size;
        }
    }
    // Each buffer may have a copy of its input too, and the checks need room.
    if (bytes > launcher.device.globalMemory / 4 || plan.frame == 0)
        return;
    std::tie(request.name, request.replaced) = checkpoints_.add(plan.frame, copied);
    launcher.worker().call(request);
}

void FrameCursor::saveCheckpointIfDue(Launcher& launcher)
{
    if (checkpoints_.isDue())
        saveCheckpoint(launcher);
}

bool FrameCursor::keepCheckpoints()
{
    // Only a run that is steered comes back to its first frame and then goes on as before.
    if (planner_.plan().frame == 0 && checkpoints_.budget == 0)
        checkpoints_.clear();
    return !checkpoints_.isEmpty();
}

void FrameCursor::catchUp(PreparedLaunch& prepared, Launcher& launcher)
{
    const Plan& plan = planner_.plan();
    const std::uint64_t wanted = plan.frame;
    for (const PlannedStep& step : plan.steps)
        if (step.kernel->usesProgramVariables)
            throw Refusal(
                fmt::format("Clyde cannot go back to frame {}, since `{}` keeps values in "
                            "program-scope variables: keep them in a buffer",
                            wanted, step.kernel->name),
                step.kernel->where);
    std::optional<Checkpoints::Entry> from = checkpoints_.latestUpTo(wanted);
    if (from && !launcher.worker().call(protocol::RestoreCheckpoint{from->name}).isFound) {
        checkpoints_.clear();
        from.reset();
    }
    if (from && from->frame == wanted)
        return;
    try {
        moveTo(from ? from->frame : 0);
        replay(prepared, launcher, wanted);
    } catch (...) {
        moveTo(wanted);
        throw;
    }
    saveCheckpoint(launcher);
}

void FrameCursor::replay(PreparedLaunch& prepared, Launcher& launcher, std::uint64_t end)
{
    constexpr std::uint64_t mostAtOnce = 1024;
    const Plan& plan = planner_.plan();
    // With its guards, an earlier frame that has a fault leaves what it left in the run itself.
    std::optional<BuiltProgram> program;
    if (prepared.launch.debug && prepared.analysis.isAccepted)
        program = prepared.builder.tryRewritten(guardedRequestFor(prepared));
    if (!program)
        program = prepared.builder.buildQuietly();
    const bool runsFrames = launcher.canRunFrames(*program);
    while (plan.frame < end) {
        if (runsFrames && plan.frame > 0) {
            const std::uint64_t count = std::min(end - plan.frame, mostAtOnce);
            launcher.runFrames(takeFrames(launcher, *program, count),
                               launcher.timeLimit * static_cast<double>(count * plan.steps.size()));
        } else {
            for (std::size_t step = 0; step < plan.steps.size(); ++step)
                launcher.run(*program, step);
            launcher.swap();
            moveTo(plan.frame + 1);
        }
        launcher.takePrinted();
    }
}

} // namespace clyde
