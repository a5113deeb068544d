#include "tasks/frame_batches.h"

#include "model/text.h"
#include "tasks/timing.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Long enough to hide a batch's checkpoint and its round trip, and short enough to run again.
constexpr double batchSeconds = 0.1;
constexpr double mostInBatch = 8192;
constexpr std::uint64_t leastInBatch = 8;

/// So that memory stays flat, however many frames print.
void limitPrinted(std::string& printed)
{
    constexpr std::size_t most = os::ChildProcess::outputLimit;
    if (printed.size() > most)
        printed.replace(most, std::string::npos, "\n(Later frames have printed more.)\n");
}

} // namespace

FrameBatches::FrameBatches(PreparedLaunch& prepared, Launcher& launcher, Attempt& attempt,
                           std::uint64_t end)
    : prepared_(prepared), plan_(prepared.plan), launcher_(launcher), attempt_(attempt), end_(end),
      canBatch_(end - plan_.frame > leastInBatch && launcher.canRunFrames(attempt.program))
{
}

double FrameBatches::advance(bool hadFailures)
{
    double secondsPerFrame = secondsSince(frameStart_);
    launcher_.swap();
    prepared_.frames.moveTo(plan_.frame + 1);
    limitPrinted(prepared_.report.printed);
    if (suspect_ && hadFailures)
        suspect_->failure.clear();
    if (suspect_ && plan_.frame == suspect_->end)
        closeSuspect();

    double ms = 0;
    for (showProgress(); canBatch_ && !hadFailures && !suspect_; showProgress()) {
        // The last frame runs by itself, for the times of its steps.
        const std::uint64_t count = std::min(
            end_ - 1 - plan_.frame,
            static_cast<std::uint64_t>(std::min(batchSeconds / secondsPerFrame, mostInBatch)));
        if (count < leastInBatch)
            break;
        const auto start = Clock::now();
        const std::uint64_t first = plan_.frame;
        ms += runBatch(count);
        secondsPerFrame =
            secondsSince(start) / std::max(1.0, static_cast<double>(plan_.frame - first));
    }
    next_.reset();
    // The race check may go through a frame again, and so do the looks and timings of the last.
    if ((attempt_.program.rewritten && attempt_.request.checks.contains(Check::Races)) ||
        (plan_.frame + 1 == plan_.frames && prepared_.options.staysWarm))
        prepared_.frames.saveCheckpoint(launcher_);
    frameStart_ = Clock::now();
    return ms;
}

double FrameBatches::runBatch(std::uint64_t count)
{
    Suspect batch{plan_.frame};
    if (attempt_.program.rewritten || prepared_.options.staysWarm)
        prepared_.frames.saveCheckpointIfDue(launcher_);
    std::optional<protocol::RunFrames> request = std::exchange(next_, std::nullopt);
    if (!request || request->frames > 2 * count)
        request = prepared_.frames.takeFrames(launcher_, attempt_.program, count);
    batch.end = batch.first + request->frames;
    prepared_.frames.moveTo(batch.end);
    try {
        const protocol::RanFrames ran =
            launcher_.runFrames(std::move(*request), launcher_.timeLimit + 10 * batchSeconds,
                                [&] { prepareNext(count); });
        if (!ran.hasFailures) {
            limitPrinted(prepared_.report.printed += launcher_.takePrinted());
            return ran.ms;
        }
        batch.failure = "A check failed";
    } catch (const WorkerDied& death) {
        batch.failure = fmt::format("The driver crashed ({})", death.what());
    } catch (const Refusal& refusal) {
        batch.failure = refusal.what();
    } catch (const os::TimedOut&) {
        // The frames may only have become slower.
        batch.failure.clear();
    }
    prepared_.frames.moveTo(batch.first);
    if (!launcher_.worker().isUsable())
        attempt_.rebuild(prepared_.builder);
    launcher_.start();
    suspect_ = std::move(batch);
    return 0;
}

void FrameBatches::prepareNext(std::uint64_t count)
{
    const std::uint64_t first = plan_.frame;
    try {
        next_ = prepared_.frames.takeFrames(launcher_, attempt_.program,
                                            std::min(count, end_ - 1 - first));
    } catch (const Refusal&) {
        // It is refused again when its turn comes.
        next_.reset();
    }
    prepared_.frames.moveTo(first);
}

void FrameBatches::closeSuspect()
{
    const auto [first, end, failure] = *std::exchange(suspect_, std::nullopt);
    if (failure.empty())
        return;
    const Location& where = plan_.steps.back().kernel->where;
    const std::string frames = fmt::format("frames {} to {}", first, end - 1);
    prepared_.report.checking.unchecked.push_back({where, frames + ", in their first run"});
    prepared_.report.findings.push_back(
        {.kind = FindingKind::Launch,
         .message = fmt::format("{} in one of {}, and not when they ran again", failure, frames),
         .where = where,
         .severity = Severity::Warning,
         .advice = "The results differ from run to run. The check for races finds the usual cause, "
                   "and it runs each frame by itself."});
}

void FrameBatches::showProgress()
{
    if (!prepared_.options.onProgress || secondsSince(lastProgress_) < batchSeconds)
        return;
    lastProgress_ = Clock::now();
    prepared_.options.onProgress(
        {fmt::format("Frame {} of {}", groupedDigits(plan_.frame), groupedDigits(end_)),
         static_cast<double>(plan_.frame) / static_cast<double>(end_)});
}

} // namespace clyde
