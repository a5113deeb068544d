#include "hosts/profile/program_times.h"

#include <algorithm>

namespace clyde {
namespace {

using Call = ProgramCalls::Call;
using Kind = Call::Kind;
using Total = ProgramTimes::Total;

/// Null for what moves nothing.
const char* directionOf(Kind kind)
{
    static const std::map<Kind, const char*> directions{{Kind::Write, "host-to-device"},
                                                        {Kind::Read, "device-to-host"},
                                                        {Kind::Copy, "device-to-device"},
                                                        {Kind::Fill, "fill"},
                                                        {Kind::Map, "map"},
                                                        {Kind::Unmap, "unmap"},
                                                        {Kind::Creation, "creation"}};
    return directions.contains(kind) ? directions.at(kind) : nullptr;
}

void addTo(Total& total, std::uint64_t bytes, std::int64_t nanoseconds)
{
    ++total.count;
    total.bytes += bytes;
    total.ms += millisecondsIn(nanoseconds);
}

template <typename Key, typename Name>
std::vector<Total> largestFirst(const std::map<Key, Total>& totals, Name&& nameOf)
{
    std::vector<Total> list;
    for (const auto& [key, total] : totals)
        list.emplace_back(total).name = nameOf(key);
    std::ranges::stable_sort(list, std::greater(), [](const Total& total) {
        return std::tie(total.ms, total.bytes, total.count);
    });
    return list;
}

using DeviceCommands = std::pair<std::string, std::vector<const Call*>>;

/// Each device's name, with its commands in the order of their starts.
std::vector<DeviceCommands> commandsByDevice(const ProgramCalls& program)
{
    // Processes share a device, but not its handle. In each, the second of a name is another one.
    std::map<std::pair<int, std::string>, std::vector<std::uint64_t>> handles;
    std::map<std::pair<std::string, std::size_t>, std::size_t> numbers;
    std::vector<DeviceCommands> devices;
    std::vector<std::size_t> ofQueues;
    for (const ProgramCalls::Queue& queue : program.queues) {
        std::vector<std::uint64_t>& known = handles[{queue.process, queue.told.device}];
        if (std::ranges::count(known, queue.told.deviceHandle) == 0)
            known.push_back(queue.told.deviceHandle);
        const auto index = static_cast<std::size_t>(
            std::ranges::find(known, queue.told.deviceHandle) - known.begin());
        const auto [number, isNew] =
            numbers.try_emplace({queue.told.device, index}, devices.size());
        if (isNew)
            devices.emplace_back().first = queue.told.device;
        ofQueues.push_back(number->second);
    }
    for (const Call& call : program.calls)
        if (call.kind < Kind::Other && ProgramCalls::isTimed(call))
            devices[ofQueues.at(call.queue)].second.push_back(&call);
    std::erase_if(devices, [](const DeviceCommands& device) { return device.second.empty(); });
    for (auto& [name, commands] : devices)
        std::ranges::stable_sort(commands, {}, &Call::started);
    return devices;
}

/// Calls `visit` with each command and the idle time before it. Gives the end of the last.
template <typename Visit>
std::int64_t forEachGap(const std::vector<const Call*>& commands, Visit&& visit)
{
    std::int64_t end = commands.front()->started;
    for (const Call* command : commands) {
        visit(*command, std::max<std::int64_t>(command->started - end, 0));
        end = std::max(end, command->ended);
    }
    return end;
}

} // namespace

std::vector<std::int64_t> idleTimesBefore(const ProgramCalls& program)
{
    std::vector<std::int64_t> idle(program.calls.size());
    for (const auto& [name, commands] : commandsByDevice(program))
        forEachGap(commands,
                   [&](const Call& command, std::int64_t gap) { idle[command.id] = gap; });
    return idle;
}

ProgramTimes timesOf(const ProgramCalls& program)
{
    ProgramTimes times{millisecondsIn(program.length)};
    std::map<std::uint32_t, Total> kernels;
    std::map<std::uint32_t, Total> waits;
    std::map<Kind, Total> transfers;
    for (const Call& call : program.calls) {
        const std::int64_t onHost = call.returned - call.called;
        if (call.blocks)
            addTo(waits[call.name], 0, onHost);
        if (call.kind == Kind::Build)
            addTo(times.builds, 0, onHost);
        else if (call.kind == Kind::Launch)
            addTo(kernels[call.name], 0, call.ended - call.started);
        else if (directionOf(call.kind) != nullptr)
            addTo(transfers[call.kind], call.size,
                  call.kind == Kind::Creation ? onHost : call.ended - call.started);
    }
    const auto named = [&](std::uint32_t name) { return program.names[name]; };
    times.kernels = largestFirst(kernels, named);
    times.waits = largestFirst(waits, named);
    times.transfers = largestFirst(transfers, directionOf);
    for (const auto& [name, commands] : commandsByDevice(program)) {
        std::int64_t idle = 0;
        const std::int64_t end =
            forEachGap(commands, [&](const Call&, std::int64_t gap) { idle += gap; });
        const double busy = millisecondsIn(end - commands.front()->started - idle);
        times.devices.push_back({name, busy, times.wallMs - busy, millisecondsIn(idle)});
    }
    times.hasDeviceTimes =
        !times.devices.empty() || std::ranges::none_of(program.calls, ProgramCalls::isCommand);
    return times;
}

} // namespace clyde
