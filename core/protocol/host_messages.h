#pragma once

#include "protocol/frontend_messages.h"

// What the layer tells of a program's own calls: its mistakes under `clyde check`, and its times
// under `clyde profile`.
namespace clyde::protocol {

struct CodeAddress {
    std::string module;
    /// Within a call, as the module's file has it.
    std::uint64_t address = 0;
};

/// Innermost first.
struct CallStack {
    std::vector<CodeAddress> native;
    /// Those of an interpreter, whose own native frames are left out.
    std::vector<HostFrame> script;
};

struct CallNote {
    std::string message;
    CallStack stack;
};

/// A wrong use of the API. A later notice for the same site takes the place of an earlier one.
struct Mistake {
    enum class Standing {
        /// It counts if the program ends without mending it.
        Open,
        /// The call has failed, but nothing has relied on it.
        Harmless,
        Certain,
    };

    /// Tells the mistakes of one process apart.
    std::uint64_t site = 0;
    Standing standing = Standing::Certain;
    /// With no place. It has no message if only the standing or the count is new.
    Finding finding;
    CallStack stack;
    std::vector<CallNote> notes;
    /// Its call has just failed. If the program then fails at once, this is why.
    bool isLastCall = false;
};

/// A call has succeeded since the last one failed.
struct WentOn {};

/// Objects of one kind that one call has made, and that are alive at the exit.
struct Leak {
    /// "buffer".
    std::string noun;
    /// "clReleaseMemObject".
    std::string release;
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    CallStack stack;
};

/// What one command does to one buffer or image. Places count from the start of the whole buffer.
struct MemoryUse {
    std::uint64_t id = 0;
    /// The call, or the kernel.
    std::string name;
    CallStack stack;
    /// What a transfer touches, or all that a kernel is given.
    Footprint footprint;
    /// 0 for a transfer.
    std::uint64_t launch = 0;
    /// As in `KernelOffer`; empty if its source is not known.
    std::string kernel;
    StepFacts facts;
    unsigned parameter = 0;
    /// Not 0 if a `Touched` will tell what the launch has really touched.
    std::uint64_t touches = 0;
};

/// Nothing orders these uses of one memory, and one of each pair may write.
struct Unordered {
    /// Those that have not been told before.
    std::vector<MemoryUse> uses;
    std::uint64_t later = 0;
    std::vector<std::uint64_t> earlier;
    /// "buffer", "image" or "host memory", and where it was made.
    std::string noun;
    CallStack made;
};

/// What a twin has seen its launch touch.
struct Touched {
    std::uint64_t touches = 0;
    /// By parameter: the runs that were read, in order, and then those that were written.
    std::map<unsigned, std::vector<Footprint>> runs;
    /// The parameters of which it may have touched more.
    std::set<unsigned> unseen;
};

/// Which parameters' footprints only a twin can tell.
struct AskUnproved {
    using Reply = std::set<unsigned>;
    std::string kernel;
    StepFacts facts;
};

struct AskFootprints {
    using Reply = Footprints;
    std::string kernel;
    StepFacts facts;
};

/// One call of a profiled program. Times are in nanoseconds.
struct TimedCall {
    enum class Kind : std::uint8_t {
        Launch,
        Write,
        Read,
        Copy,
        Fill,
        Map,
        Unmap,
        /// A command that moves nothing, such as a marker.
        Other,
        /// Memory that is made from the host's.
        Creation,
        Build,
        Wait,
    };

    Kind kind = Kind::Other;
    bool blocks = false;
    /// Its bytes, or its source, are those of an earlier call.
    bool isRepeat = false;
    /// Counts a process's calls from 1.
    std::uint64_t id = 0;
    /// Indices of those that the process has told.
    std::uint32_t name = 0;
    std::uint32_t stack = 0;
    std::uint32_t queue = 0;
    std::uint32_t thread = 0;
    /// By the host's steady clock.
    std::int64_t called = 0;
    std::int64_t returned = 0;
    /// By the device's clock; all 0 if it has given none.
    std::int64_t queued = 0;
    std::int64_t started = 0;
    std::int64_t ended = 0;
    /// Bytes, or a launch's work-items.
    std::uint64_t size = 0;
    std::uint64_t launch = 0;
    /// The commands that it waits for.
    std::vector<std::uint64_t> after;
};

struct TimedQueue {
    std::string device;
    /// Tells devices of one name apart.
    std::uint64_t deviceHandle = 0;
    bool isInOrder = true;
};

/// Adds to what the process has told.
struct Timed {
    int process = 0;
    std::vector<std::string> names;
    std::vector<CallStack> stacks;
    std::vector<TimedQueue> queues;
    std::vector<TimedCall> calls;
};

} // namespace clyde::protocol
