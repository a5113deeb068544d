#include "timing/call_log.h"

#include "connection.h"
#include "model/text.h"
#include "os/own_process.h"

namespace clyde::layer {

CallLog& CallLog::get()
{
    static auto* const log = new CallLog;
    return *log;
}

std::int64_t CallLog::now()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void CallLog::addQueue(cl_command_queue queue)
{
    // After the driver's own, so it runs before them.
    static const int owner = os::processId();
    [[maybe_unused]] static const int once = std::atexit([] {
        if (owner == os::processId())
            get().flush(true);
    });
    auto* device = deviceOf(queue);
    protocol::TimedQueue described{
        std::string(trim(textInfoOf(driver.clGetDeviceInfo, device, CL_DEVICE_NAME))),
        reinterpret_cast<std::uintptr_t>(device), isInOrder(queue)};
    // Our events must not keep earlier queues and their contexts alive.
    flush();
    const std::lock_guard lock(mutex_);
    numbers_[queue] = static_cast<std::uint32_t>(queues_.size());
    queues_.emplace_back();
    batch_.queues.push_back(std::move(described));
}

void CallLog::describe(Call& call, std::string_view name, const HostStack& stack,
                       std::span<const cl_event> waits)
{
    thread_local const auto thread = static_cast<std::uint32_t>(os::threadId());
    call.id = ++calls_;
    call.thread = thread;
    auto named = names_.find(name);
    if (named == names_.end())
        named = names_.emplace(batch_.names.emplace_back(name), names_.size()).first;
    call.name = named->second;
    const auto [entry, isNew] = stacks_.try_emplace(stack, stacks_.size());
    if (isNew)
        batch_.stacks.push_back(layer::describe(stack));
    call.stack = entry->second;
    for (cl_event event : waits)
        if (const auto known = events_.find(event); known != events_.end())
            call.after.push_back(known->second);
}

/// A short program loses nothing in a crash, and a long one a tenth of a second.
bool CallLog::isDue(const Call& call) const
{
    return call.id <= 256 || call.returned - lastSent_ > 100'000'000;
}

void CallLog::addCall(Call call, std::string_view name, const HostStack& stack,
                      std::span<const cl_event> waits, cl_command_queue queue)
{
    std::unique_lock lock(mutex_);
    describe(call, name, stack, waits);
    if (const auto number = numbers_.find(queue);
        number != numbers_.end() && queues_[number->second].last != 0)
        call.after.push_back(queues_[number->second].last);
    const bool flushes = isDue(call);
    batch_.calls.push_back(std::move(call));
    lock.unlock();
    if (flushes)
        flush();
}

void CallLog::addCommand(Call call, std::string_view name, const HostStack& stack,
                         std::span<const cl_event> waits, cl_command_queue queue, cl_event event)
{
    std::unique_lock lock(mutex_);
    // An extension may have made it.
    if (!numbers_.contains(queue)) {
        lock.unlock();
        addQueue(queue);
        lock.lock();
    }
    describe(call, name, stack, waits);
    Queue& own = queues_[call.queue = numbers_[queue]];
    own.last = events_[event] = call.id;
    const bool flushes = call.blocks && isDue(call);
    // While the device has work, the time that this takes is not the program's.
    const bool collects = !call.blocks ? call.id % 16 == 0 : own.pending.size() > 1024;
    own.pending.push_back({std::move(call), event});
    busy_.insert(&own);
    lock.unlock();
    if (flushes) {
        flush();
    } else if (collects && !isCollecting_.exchange(true)) {
        collect(own, 256, false);
        isCollecting_ = false;
    }
}

void CallLog::forget(cl_event event)
{
    const std::lock_guard lock(mutex_);
    events_.erase(event);
}

void CallLog::collect(Queue& queue, std::size_t most, bool takesAll)
{
    std::unique_lock lock(mutex_);
    for (; most > 0 && !queue.pending.empty(); --most) {
        Pending& first = queue.pending.front();
        lock.unlock();
        const auto status =
            infoOf<cl_int>(driver.clGetEventInfo, first.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (status > CL_COMPLETE && !takesAll)
            return;
        const auto time = [&](cl_profiling_info name) {
            return status == CL_COMPLETE
                       ? infoOf<std::int64_t>(driver.clGetEventProfilingInfo, first.event, name)
                       : 0;
        };
        first.call.queued = time(CL_PROFILING_COMMAND_QUEUED);
        first.call.started = time(CL_PROFILING_COMMAND_START);
        first.call.ended = time(CL_PROFILING_COMMAND_END);
        driver.clReleaseEvent(first.event);
        lock.lock();
        batch_.calls.push_back(std::move(first.call));
        queue.pending.pop_front();
        if (batch_.calls.size() >= 512)
            send();
    }
    if (queue.pending.empty())
        busy_.erase(&queue);
}

void CallLog::send()
{
    batch_.process = os::processId();
    lastSent_ = now();
    tell(std::exchange(batch_, {}));
}

void CallLog::flush(bool isExiting)
{
    if (isCollecting_.exchange(true))
        return;
    std::unique_lock lock(mutex_);
    const std::set<Queue*> busy = busy_;
    lock.unlock();
    for (Queue* queue : busy)
        collect(*queue, SIZE_MAX, isExiting);
    lock.lock();
    if (!batch_.calls.empty())
        send();
    isCollecting_ = false;
}

} // namespace clyde::layer
