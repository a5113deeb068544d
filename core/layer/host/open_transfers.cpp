#include "host/open_transfers.h"

#include "connection.h"
#include "os/guest/free_watch.h"
#include "os/own_process.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

struct Transfer {
    std::shared_ptr<const Issued> command;
    Box bytes;
    /// Only of what the transfer reads.
    std::optional<std::uint64_t> hash;
    bool isSampled = false;
};

struct Transfers {
    /// By their slots in `os::FreeWatch`.
    std::map<std::size_t, Transfer> open;
    std::map<HostStack, unsigned> counts;
    std::map<std::int64_t, std::int64_t> underBuffers;
};

Transfers& allTransfers()
{
    static auto* const transfers = new Transfers;
    return *transfers;
}

const char* pointerTo(std::int64_t address)
{
    return reinterpret_cast<const char*>(address); // NOLINT(performance-no-int-to-ptr)
}

std::uint64_t hashOfBox(const Box& box, std::size_t steps, std::int64_t first, bool isSampled,
                        std::uint64_t seed)
{
    if (steps == 0)
        return hashOfBytes({pointerTo(first), static_cast<std::size_t>(box.run)}, isSampled, seed);
    const Box::Step& step = box.steps[steps - 1];
    for (std::int64_t turn = 0; turn < step.count; turn += isSampled ? step.count / 4 + 1 : 1)
        seed = hashOfBox(box, steps - 1, first + turn * step.stride, isSampled, seed);
    return seed;
}

/// Nothing if the memory has gone.
std::optional<std::uint64_t> hashOfTransfer(const Transfer& transfer)
{
    const Box& box = transfer.bytes;
    if (!os::isMapped(pointerTo(box.first), static_cast<std::size_t>(box.end() - box.first)))
        return std::nullopt;
    return hashOfBox(box, box.steps.size(), box.first, transfer.isSampled, 0);
}

Fault faultOfBeing(std::string_view deed)
{
    return {fmt::format("it does not block, and the host's memory is {} before it is known to have "
                        "ended",
                        deed),
            "Make it block, or wait for its event first. Until then the memory belongs to OpenCL, "
            "even if the bytes have been copied."};
}

template <typename Test>
void closeWhere(Test&& test)
{
    std::erase_if(allTransfers().open, [&](const auto& entry) {
        const Transfer& transfer = entry.second;
        if (!test(transfer))
            return false;
        os::freeWatch.stop(entry.first);
        if (const auto now = transfer.hash ? hashOfTransfer(transfer) : std::nullopt;
            now != transfer.hash) {
            HostCall call{transfer.command->name, transfer.command->stack};
            report(call, faultOfBeing(now ? "changed" : "freed"));
        }
        return true;
    });
}

void reportFree(std::size_t slot)
{
    const HostStack stack = currentStack();
    const std::lock_guard lock(hostMutex);
    if (const auto entry = allTransfers().open.extract(slot)) {
        HostCall call{entry.mapped().command->name, entry.mapped().command->stack};
        Fault fault = faultOfBeing("freed");
        fault.notes = {{"it is freed here", stack}};
        report(call, fault);
    }
}

bool liesUnderBuffer(const Box& bytes)
{
    const auto after = allTransfers().underBuffers.lower_bound(bytes.end());
    return after != allTransfers().underBuffers.begin() && std::prev(after)->second > bytes.first;
}

} // namespace

void watchTransfer(const std::shared_ptr<const Issued>& command, const Box& bytes, bool isWritten)
{
    closeWhere([&](const Transfer& old) {
        return old.bytes == bytes && command->place.follows(old.command->place.stamp);
    });
    if (!os::freeWatch.isInPlace())
        leaveOut("", "Clyde could not take the place of `free` in this program",
                 "whether the memory of a transfer is freed too early");
    const auto slot = os::freeWatch.start(pointerTo(bytes.first), reportFree);
    if (!slot)
        return leaveOut("", "too many were open at once", "the host's memory of some transfers");
    Transfer& transfer = allTransfers().open[*slot] = {command, bytes};
    // Hashing all bytes each time would take as long as the transfer.
    transfer.isSampled = ++allTransfers().counts[command->stack] > 16;
    if (!isWritten && !usesOfHostMemory().mayBeWriting(bytes) && !liesUnderBuffer(bytes))
        transfer.hash = hashOfTransfer(transfer);
}

void closeEndedTransfers()
{
    closeWhere([](const Transfer& transfer) { return transfer.command->place.stamp.hasEnded(); });
}

void stopWatching(const Box& bytes)
{
    closeWhere([&](const Transfer& transfer) {
        return transfer.hash && overlapOf(transfer.bytes, bytes).isPossible();
    });
}

void noteBufferOver(const Box& bytes)
{
    stopWatching(bytes);
    std::int64_t& end = allTransfers().underBuffers[bytes.first];
    end = std::max(end, bytes.end());
}

} // namespace clyde::layer
