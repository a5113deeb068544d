#include "hosts/profile/program_calls.h"

#include <algorithm>

namespace clyde {
namespace {

using Call = ProgramCalls::Call;

/// A command is queued after its call has begun. So the largest lead of the host's clock over the
/// device's is the closest to the truth. The clocks drift, so that is found anew for each second.
void putOnHostClock(std::span<Call> calls)
{
    const auto periodOf = [](const Call& call) {
        return std::pair(call.queue, call.called >> 30U);
    };
    std::map<std::pair<std::uint32_t, std::int64_t>, std::int64_t> leads;
    for (Call& call : calls) {
        if (call.ended <= 0 || call.started <= 0 || call.ended < call.started)
            call.queued = 0;
        else if (call.queued <= 0 || call.queued > call.started)
            call.queued = call.started;
        if (!ProgramCalls::isTimed(call))
            continue;
        std::int64_t& lead = leads.try_emplace(periodOf(call), INT64_MIN).first->second;
        lead = std::max(lead, call.called - call.queued);
    }
    for (Call& call : calls) {
        const std::int64_t lead = ProgramCalls::isTimed(call) ? leads[periodOf(call)] : 0;
        call.started = ProgramCalls::isTimed(call) ? call.started + lead : call.returned;
        call.ended = ProgramCalls::isTimed(call) ? call.ended + lead : call.returned;
    }
}

} // namespace

void ProgramCalls::add(protocol::Timed process, std::int64_t programStart)
{
    std::vector<Call>& told = process.calls;
    std::ranges::sort(told, {}, &Call::id);
    for (Call& call : told) {
        call.called -= programStart;
        call.returned -= programStart;
        // Some are lost if the process has died.
        std::erase_if(call.after, [&](std::uint64_t& id) {
            const auto found = std::ranges::lower_bound(told, id, {}, &Call::id);
            const bool isLost = found == told.end() || found->id != id;
            id = calls.size() + static_cast<std::size_t>(found - told.begin());
            return isLost;
        });
    }
    putOnHostClock(told);
    std::vector<std::uint32_t> ownNames;
    for (const std::string& name : process.names) {
        ownNames.push_back(
            static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin()));
        if (ownNames.back() == names.size())
            names.push_back(name);
    }
    calls.reserve(calls.size() + told.size());
    for (Call& call : told) {
        call.id = calls.size();
        call.name = ownNames.at(call.name);
        call.stack += static_cast<std::uint32_t>(stacks.size());
        call.queue += static_cast<std::uint32_t>(queues.size());
        processes[call.thread] = process.process;
        length = std::max({length, call.returned, call.ended});
        calls.push_back(std::move(call));
    }
    std::ranges::move(process.stacks, std::back_inserter(stacks));
    for (std::size_t i = 0; i < process.queues.size(); ++i)
        queues.push_back({process.queues[i], process.process, i + 1});
}

} // namespace clyde
