#pragma once

#include "protocol/host_messages.h"

namespace clyde {

/// The calls of all processes of a program, with indices that are the same for all of them. Times
/// count from the program's start, and those of a device have been put on the host's clock.
struct ProgramCalls {
    using Call = protocol::TimedCall;

    struct Queue {
        protocol::TimedQueue told;
        int process = 0;
        /// Among those of its process, from 1.
        std::size_t number = 0;
    };

    /// Adds all that one process has told.
    void add(protocol::Timed process, std::int64_t programStart);

    static bool isCommand(const Call& call) { return call.kind <= Call::Kind::Other; }
    /// Some drivers give every event the time 0.
    static bool isTimed(const Call& call) { return call.queued != 0; }

    /// Each process's in the order that they were made in. A call's `id` is its index.
    std::vector<Call> calls;
    std::vector<Queue> queues;
    /// By thread.
    std::map<std::uint32_t, int> processes;
    std::vector<std::string> names;
    std::vector<protocol::CallStack> stacks;
    std::int64_t length = 0;
};

} // namespace clyde
