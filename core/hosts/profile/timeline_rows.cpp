#include "hosts/profile/timeline_rows.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

using Call = ProgramCalls::Call;
using Span = Timeline::Span;

Span spanOf(const Call& call, bool isOnDevice)
{
    using Kind = Timeline::Kind;
    Span span{isOnDevice ? call.started : call.called, isOnDevice ? call.ended : call.returned,
              call.kind == Call::Kind::Launch ? call.launch : call.size, call.name, call.stack};
    if (call.kind == Call::Kind::Build)
        span.kind = Kind::Build;
    else if (!isOnDevice && call.blocks)
        span.kind = Kind::Wait;
    else if (isOnDevice && call.kind == Call::Kind::Launch)
        span.kind = Kind::Launch;
    else if (isOnDevice ? call.kind != Call::Kind::Other : call.kind == Call::Kind::Creation)
        span.kind = Kind::Transfer;
    else
        span.detail = 0;
    return span;
}

/// Adds the rows of one thread or queue, and notes in `places` where each call has gone.
void addRows(Timeline& timeline, const Timeline::Row& model, std::vector<const Call*> calls,
             std::size_t mostLanes, std::vector<Timeline::Place>& places)
{
    std::ranges::stable_sort(calls, {}, model.isQueue ? &Call::started : &Call::called);
    const std::size_t first = timeline.rows.size();
    for (const Call* call : calls) {
        Span span = spanOf(*call, model.isQueue);
        std::size_t lane = first;
        while (lane < timeline.rows.size() && timeline.rows[lane].spans.back().end > span.start &&
               lane + 1 < first + mostLanes)
            ++lane;
        if (lane == timeline.rows.size())
            timeline.rows.emplace_back(model).title +=
                lane == first ? "" : fmt::format(", lane {}", lane - first + 1);
        std::vector<Span>& spans = timeline.rows[lane].spans;
        // As where the device's clock has been set anew.
        span.start = std::max(span.start, spans.empty() ? 0 : spans.back().end);
        span.end = std::max(span.end, span.start);
        places[call->id] = {static_cast<std::uint32_t>(lane),
                            static_cast<std::uint32_t>(spans.size())};
        spans.push_back(span);
    }
}

} // namespace

Timeline timelineOf(const ProgramCalls& program, StackNames& stacks)
{
    constexpr std::size_t mostLanes = 16;
    Timeline timeline{.length = program.length, .names = program.names};
    for (const protocol::CallStack& stack : program.stacks)
        timeline.stacks.push_back(stacks.framesOf(stack));
    std::map<std::uint32_t, std::vector<const Call*>> ofThreads;
    std::map<std::uint32_t, std::vector<const Call*>> ofQueues;
    for (const Call& call : program.calls) {
        ofThreads[call.thread].push_back(&call);
        if (ProgramCalls::isCommand(call))
            ofQueues[call.queue].push_back(&call);
    }
    std::vector<Timeline::Place> onHost(program.calls.size());
    std::vector<Timeline::Place> onDevice(program.calls.size());
    const auto isFirstProcess = [&](const auto& entry) {
        return entry.second == program.processes.begin()->second;
    };
    const bool isOneProcess = std::ranges::all_of(program.processes, isFirstProcess);
    const auto isFirstDevice = [&](const ProgramCalls::Queue& queue) {
        return queue.told.device == program.queues[0].told.device;
    };
    const bool isOneDevice = std::ranges::all_of(program.queues, isFirstDevice);
    const auto rowOf = [&](const std::string& title, int process, bool isQueue) {
        return Timeline::Row{isOneProcess ? title : fmt::format("{}: {}", process, title), process,
                             isQueue};
    };
    for (auto& [thread, calls] : ofThreads) {
        const int process = program.processes.at(thread);
        const bool isMain = static_cast<int>(thread) == process;
        addRows(timeline,
                rowOf(isMain ? "Main thread" : fmt::format("Thread {}", thread), process, false),
                std::move(calls), mostLanes, onHost);
    }
    for (auto& [index, calls] : ofQueues) {
        const ProgramCalls::Queue& queue = program.queues.at(index);
        addRows(timeline,
                rowOf(fmt::format("Queue {}{}", queue.number,
                                  isOneDevice ? "" : " on " + queue.told.device),
                      queue.process, true),
                std::move(calls), queue.told.isInOrder ? 1 : mostLanes, onDevice);
    }
    for (const Call& call : program.calls) {
        const bool isCommand = ProgramCalls::isCommand(call);
        for (const std::uint64_t earlier : call.after)
            timeline.arrows.push_back(
                {onDevice[earlier], (isCommand ? onDevice : onHost)[call.id]});
        if (isCommand && call.blocks)
            timeline.arrows.push_back({onDevice[call.id], onHost[call.id]});
    }
    std::ranges::stable_sort(timeline.arrows, {},
                             [&](const Timeline::Arrow& arrow) { return timeline.headOf(arrow); });
    return timeline;
}

} // namespace clyde
