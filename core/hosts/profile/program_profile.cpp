#include "hosts/profile/program_profile.h"

#include "hosts/capture_folders.h"
#include "hosts/layer_service.h"
#include "hosts/profile/program_advice.h"
#include "hosts/profile/timeline_rows.h"
#include "protocol/twin_messages.h"

#include <chrono>
#include <deque>
#include <fmt/core.h>

namespace clyde {
namespace {

std::int64_t now()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// What one process has sent. It is decoded only at the end, so that the program has the processor
/// to itself.
using Frames = std::deque<std::string>;

Frames receiveAll(os::Channel& channel)
{
    Frames frames;
    try {
        for (;;)
            frames.push_back(channel.receiveFrame());
    } catch (const os::ChannelClosed&) {
        return frames;
    }
}

protocol::Timed decodeAll(Frames frames)
{
    protocol::Timed all;
    for (; !frames.empty(); frames.pop_front()) {
        auto batch =
            std::get<protocol::Timed>(protocol::decode<protocol::LayerMessage>(frames.front()));
        all.process = batch.process;
        std::ranges::move(batch.names, std::back_inserter(all.names));
        std::ranges::move(batch.stacks, std::back_inserter(all.stacks));
        std::ranges::move(batch.queues, std::back_inserter(all.queues));
        std::ranges::move(batch.calls, std::back_inserter(all.calls));
    }
    return all;
}

Capture runTimed(Session& session, CaptureRequest request, ProgramCalls& program)
{
    const OwnedFolder folder{request.folder = newFolderInCache()};
    request.filter.launches.clear();
    request.calls = protocol::LayerSettings::Calls::Timed;
    os::StopSignal stop;
    std::mutex mutex;
    std::vector<Frames> processes;
    std::int64_t start = 0;
    request.serve = [&](const std::string& place) {
        auto* service = new LayerService(place, stop, [&](os::Channel& channel) {
            Frames frames = receiveAll(channel);
            const std::lock_guard lock(mutex);
            processes.push_back(std::move(frames));
        });
        start = now();
        return std::shared_ptr<LayerService>(service, [&](LayerService* ended) {
            program.length = now() - start;
            delete ended;
        });
    };
    Capture capture = captureProgram(session, request);
    for (Frames& frames : processes)
        program.add(decodeAll(std::move(frames)), start);
    return capture;
}

std::vector<Finding> findingsOf(const Capture& capture, const ProgramCalls& program,
                                const ProgramTimes& times)
{
    std::vector<Finding> findings;
    const auto warn = [&](std::string message) {
        findings.push_back({.message = std::move(message), .severity = Severity::Warning});
    };
    if (capture.wasKilled)
        findings.push_back(
            {.kind = FindingKind::Crash,
             .message =
                 fmt::format("{} was ended by a signal ({})", capture.command[0], capture.ending),
             .advice =
                 "Its last tenth of a second may be missing. `clyde check` looks for the cause."});
    else if (capture.exitStatus != 0)
        warn(fmt::format("{} ended with {}", capture.command[0], capture.ending));
    std::ranges::for_each(capture.remarks, warn);
    if (!times.hasDeviceTimes)
        warn("The driver gives no times for its commands, so only the host's are known");
    if (program.calls.empty())
        findings.push_back(
            {.message =
                 "Nothing was timed, since no build and no command of the program's was seen"});
    return findings;
}

} // namespace

ProgramProfile profileProgram(Session& session, CaptureRequest request, bool wantsTimeline)
{
    ProgramCalls program;
    const Capture capture = runTimed(session, std::move(request), program);
    ProgramProfile profile{.times = timesOf(program), .exitStatus = capture.exitStatus};
    StackNames stacks;
    profile.times.advice = adviceFor(program, stacks);
    if (wantsTimeline)
        profile.timeline = timelineOf(program, stacks);
    profile.report.findings = findingsOf(capture, program, profile.times);
    return profile;
}

} // namespace clyde
