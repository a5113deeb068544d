#pragma once

#include "command.h"
#include "host/host_kernel.h"

namespace clyde::layer {

/// What a command does to one memory.
struct Touching {
    /// Null for the host's memory.
    HostMemory* memory = nullptr;
    /// From the start of the whole buffer. For a launch, all of its argument.
    Box box;
    bool isRead = false;
    bool isWritten = false;
    unsigned parameter = 0;

    HostMemory* root() const { return memory != nullptr ? &memory->root() : nullptr; }
};

/// A command, with the objects behind its handles. Each is null if it is not known.
struct CheckedCommand {
    Command& command;
    HostCall call;
    HostQueue* queue = nullptr;
    HostKernel* kernel = nullptr;
    std::shared_ptr<HostMemory> from;
    std::shared_ptr<HostMemory> to;
    std::vector<std::shared_ptr<HostEvent>> waits;

    template <typename Visit>
    void forEachTouching(Visit&& visit) const;
    static Touching touchingOf(const Region& region, HostMemory* memory, bool isWritten);
    /// Nothing unless it is memory that the kernel uses.
    std::optional<Touching> touchingOf(unsigned argument) const;
};

template <typename Visit>
void CheckedCommand::forEachTouching(Visit&& visit) const
{
    for (unsigned i = 0; kernel != nullptr && i < kernel->arguments.size(); ++i)
        if (const std::optional<Touching> touching = touchingOf(i))
            visit(*touching);
    if (command.from && (from || command.from->space == Region::Space::Host))
        visit(touchingOf(*command.from, from.get(), false));
    if (command.to && (to || command.to->space == Region::Space::Host))
        visit(touchingOf(*command.to, to.get(), true));
}

inline Touching CheckedCommand::touchingOf(const Region& region, HostMemory* memory, bool isWritten)
{
    return {memory, region.box().movedBy(memory != nullptr ? memory->extent.first : 0), !isWritten,
            isWritten};
}

inline std::optional<Touching> CheckedCommand::touchingOf(unsigned argument) const
{
    const HostArgument& given = kernel->arguments[argument];
    HostMemory* memory = given.memory();
    if (memory == nullptr && given.sharedAddress == 0)
        return std::nullopt;
    const Parameter* parameter = kernel->parameter(argument);
    const bool isRead = parameter == nullptr || parameter->seemsRead;
    const bool isWritten = parameter != nullptr
                               ? parameter->seemsWritten
                               : memory == nullptr || (memory->flags & CL_MEM_READ_ONLY) == 0;
    if (!isRead && !isWritten)
        return std::nullopt;
    return Touching{memory,
                    memory != nullptr ? memory->extent
                                      : Box{static_cast<std::int64_t>(given.sharedAddress),
                                            static_cast<std::int64_t>(given.fact)},
                    isRead, isWritten, argument};
}

} // namespace clyde::layer
