#pragma once

#include "launch_call.h"
#include "model/box.h"

#include <functional>

// Every call that puts a command into a queue, in one form. So what follows commands needs to know
// no more of their three dozen signatures.
namespace clyde::layer {

/// Rows and slices of one memory. An image's are in pixels, and all others in bytes.
struct Region {
    /// Shared virtual memory counts as the host's.
    enum class Space { Buffer, Image, Host };

    Space space = Space::Buffer;
    /// A handle, or the host's pointer.
    const void* memory = nullptr;
    Size3 origin{};
    Size3 size{};
    std::uint64_t rowPitch = 0;
    std::uint64_t slicePitch = 0;
    /// False if the program has passed a null pointer for them.
    bool hasSizes = true;
    std::uint64_t unitBytes = 1;

    static Region ofBytes(cl_mem buffer, std::size_t offset, std::size_t size);

    // NOLINTNEXTLINE(*-const-cast): a handle is not written through
    cl_mem handle() const { return static_cast<cl_mem>(const_cast<void*>(memory)); }
    std::uint64_t count() const { return size[0] * size[1] * size[2]; }
    std::uint64_t first() const
    {
        return origin[0] + origin[1] * rowPitch + origin[2] * slicePitch;
    }
    /// From the start of its memory; the host's starts at address 0.
    Box box() const;
};

struct Command {
    using Kind = protocol::TimedCall::Kind;
    /// With no wait list, both of the others wait for all earlier commands of their queue.
    enum class Order { Plain, Marker, Barrier };

    Kind kind = Kind::Other;
    bool blocks = false;
    /// What it reads, and what it writes. A map has the one or the other.
    std::optional<Region> from;
    std::optional<Region> to;
    Order order = Order::Plain;
    cl_map_flags mapFlags = 0;
    /// What a map has given, or an unmap is given.
    void* mapped = nullptr;
    /// Memory that it uses in ways that are not known.
    std::span<const cl_mem> others;
    /// Of a fill.
    std::size_t patternSize = 1;
    LaunchCall* launch = nullptr;

    const char* name = "";
    cl_command_queue queue = nullptr;
    WaitList waits{0, nullptr};
    cl_event* event = nullptr;
    bool canHaveEvent = true;
    /// Makes the call, with the wait list and the event as they are by then.
    std::function<cl_int(Command&)> enqueue;
};

using CommandHandler = cl_int (*)(Command&);

/// Makes each such call go to `handler`, which must enqueue the command. `launch` makes a launch.
void watchCommands(cl_icd_dispatch& table, CommandHandler handler, cl_int (*launch)(LaunchCall&));

} // namespace clyde::layer
