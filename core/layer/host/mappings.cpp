#include "host/mappings.h"

#include "connection.h"
#include "host/open_transfers.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

/// Those that have been found to touch, so that a loop need not ask at each launch.
std::set<std::tuple<HostStack, const KernelSource*, unsigned>>& knownToTouch()
{
    static auto* const known = new std::set<std::tuple<HostStack, const KernelSource*, unsigned>>;
    return *known;
}

Box hostBytesOf(const Mapping& mapping, const HostMemory& memory)
{
    // The pitches of a mapped image are the driver's to choose.
    return {std::bit_cast<std::int64_t>(mapping.pointer),
            memory.isImage ? 1 : mapping.box.end() - mapping.box.first};
}

} // namespace

void noteMapping(const CheckedCommand& checked, const std::shared_ptr<const Issued>& issued)
{
    const Command& command = checked.command;
    HostMemory* memory = checked.to ? checked.to.get() : checked.from.get();
    if (memory == nullptr)
        return;
    HostMemory& root = memory->root();
    if (command.kind == Command::Kind::Map) {
        const Touching touching =
            CheckedCommand::touchingOf(command.to ? *command.to : *command.from, memory, false);
        root.mappings.push_back(
            {command.mapped, touching.box, memory->extent, command.to.has_value(), issued});
        return;
    }
    const auto mapping = std::ranges::find(root.mappings, command.mapped, &Mapping::pointer);
    if (mapping == root.mappings.end())
        return;
    // What the host has written reaches the buffer only now.
    if (mapping->isForWriting && !unseenCalls.enqueue)
        root.uses.add({issued, mapping->box, true}, &root);
    root.mappings.erase(mapping);
}

void beforeUnmap(const CheckedCommand& checked)
{
    if (!checked.from)
        return;
    for (const Mapping& mapping : checked.from->root().mappings)
        if (mapping.pointer == checked.command.mapped)
            stopWatching(hostBytesOf(mapping, *checked.from));
}

void findMappedUse(const Touching& touching, const Issued& issued, std::vector<MappedUse>& found)
{
    const HostMemory* root = touching.root();
    for (std::size_t i = 0; root != nullptr && i < root->mappings.size(); ++i) {
        const Mapping& mapping = root->mappings[i];
        const Place& mapped = mapping.command->place;
        // Otherwise a user event may hold it back until after the unmap.
        const bool isSure =
            mapped.stamp.queue == issued.place.stamp.queue && mapped.stamp.queue->isInOrder;
        if ((touching.isWritten || mapping.isForWriting) && issued.place.follows(mapped.stamp) &&
            (isSure || !issued.place.isGated()) &&
            overlapOf(touching.box, issued.kernel != nullptr ? mapping.object : mapping.box)
                .isPossible())
            return found.push_back({touching, mapping});
    }
}

std::optional<std::vector<Footprint>> footprintsOf(const Issued& launch, unsigned parameter)
{
    try {
        if (!launch.kernel->id.empty())
            return ask(protocol::AskFootprints{launch.kernel->id, stepOf(launch)}).at(parameter);
    } catch (const std::exception&) {
        return std::nullopt;
    }
    return std::nullopt;
}

void reportMappedUse(CheckedCommand& checked, const Issued& issued, const MappedUse& use)
{
    const bool isForWriting = use.mapping.isForWriting;
    const unsigned index = use.touching.parameter;
    Fault fault{fmt::format("the {} that it {} is mapped for {}", use.touching.memory->noun(),
                            use.touching.isWritten ? "writes" : "reads",
                            isForWriting ? "writing" : "reading"),
                "Call `clEnqueueUnmapMemObject` first, and map it again afterwards. A GPU may hold "
                "another copy than the host's.",
                {},
                {{"it is mapped here", use.mapping.command->stack}}};
    if (checked.kernel == nullptr)
        return report(checked.call, fault);

    const std::tuple site(issued.stack, issued.kernel, index);
    std::unique_lock lock(hostMutex);
    if (!knownToTouch().contains(site)) {
        lock.unlock();
        const auto footprints = footprintsOf(issued, index);
        if (footprints ? std::ranges::none_of(
                             *footprints,
                             [&](const Footprint& each) { return each.isWrite || isForWriting; })
                       : !isForWriting)
            return;
        lock.lock();
        knownToTouch().insert(site);
    }
    lock.unlock();
    fault.cause =
        fmt::format("`{}` {} {}, whose {} is mapped for {}", issued.kernel->name,
                    use.touching.isWritten ? "writes" : "reads", checked.kernel->nameOf(index),
                    use.touching.memory->noun(), isForWriting ? "writing" : "reading");
    if (const Parameter* parameter = checked.kernel->parameter(index))
        fault.parameter = parameter->name;
    report(checked.call, fault);
}

} // namespace clyde::layer
