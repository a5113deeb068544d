#pragma once

#include "host_stack.h"
#include "layer.h"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace clyde::layer {

/// Keeps each command until the device has told its times, and sends the calls on in batches. Any
/// thread may call it.
class CallLog {
public:
    using Call = protocol::TimedCall;

    static CallLog& get();
    static std::int64_t now();

    void addQueue(cl_command_queue queue);
    /// A call that has just returned, and has waited for `waits` or for all of `queue`.
    void addCall(Call call, std::string_view name, const HostStack& stack,
                 std::span<const cl_event> waits = {}, cl_command_queue queue = nullptr);
    /// Takes over a reference to `event`.
    void addCommand(Call call, std::string_view name, const HostStack& stack,
                    std::span<const cl_event> waits, cl_command_queue queue, cl_event event);
    /// A user event has taken this handle.
    void forget(cl_event event);
    /// Sends all that has ended; at the exit, also what has not.
    void flush(bool isExiting = false);

private:
    struct Pending {
        Call call;
        cl_event event = nullptr;
    };
    struct Queue {
        std::uint64_t last = 0;
        std::deque<Pending> pending;
    };

    void describe(Call& call, std::string_view name, const HostStack& stack,
                  std::span<const cl_event> waits);
    void collect(Queue& queue, std::size_t most, bool takesAll);
    void send();
    bool isDue(const Call& call) const;

    /// Guards all below. Never held during a call to the driver.
    std::mutex mutex_;
    protocol::Timed batch_;
    std::uint64_t calls_ = 0;
    std::int64_t lastSent_ = 0;
    std::map<std::string, std::uint32_t, std::less<>> names_;
    std::map<HostStack, std::uint32_t> stacks_;
    std::unordered_map<cl_event, std::uint64_t> events_;
    std::map<cl_command_queue, std::uint32_t> numbers_;
    std::deque<Queue> queues_;
    /// Those with a command that has not been collected.
    std::set<Queue*> busy_;
    /// Held by the one thread that collects.
    std::atomic<bool> isCollecting_ = false;
};

} // namespace clyde::layer
