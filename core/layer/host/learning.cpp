#include "host/learning.h"

#include "host/guarded_call.h"
#include "host/open_transfers.h"

namespace clyde::layer {
namespace {

using Object = std::shared_ptr<HostObject>;

void learnOf(const Object& event)
{
    const std::lock_guard lock(hostMutex);
    if (event)
        static_cast<HostEvent&>(*event).place.end();
    closeEndedTransfers();
}

using Notify = void (*)(cl_event, cl_int, void*);

struct Callback {
    Object event;
    Notify notify = nullptr;
    void* data = nullptr;
};

void callBack(cl_event handle, cl_int status, void* state)
{
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(state));
    if (status <= CL_COMPLETE)
        learnOf(callback->event);
    // It may use its event, also if the program has released that.
    ++callback->event->callbacks;
    callback->notify(handle, status, callback->data);
    --callback->event->callbacks;
}

decltype(cl_icd_dispatch::clWaitForEvents) waitNext = nullptr;

cl_int waitForEvents(cl_uint count, const cl_event* handles)
{
    HostCall call{"clWaitForEvents"};
    std::vector<Object> events;
    for (cl_uint i = 0; i < count && handles != nullptr; ++i)
        if (Object event = useObject(handles[i], ObjectKind::Event, call))
            events.push_back(std::move(event));
    if (call.refusal != 0)
        return call.refusal;
    const auto differs = [&](const Object& event) { return event->context != events[0]->context; };
    if (std::ranges::any_of(events, differs))
        report(call,
               {"its events belong to different contexts", "Wait for each context's by itself."});
    const cl_int status = waitNext(count, handles);
    std::ranges::for_each(events, learnOf);
    return status;
}

void watchUserEvents(cl_icd_dispatch& table)
{
    static const auto create = table.clCreateUserEvent;
    table.clCreateUserEvent = [](auto... all) {
        cl_event handle = create(all...);
        if (const Object event = findObject(handle))
            static_cast<HostEvent&>(*event).place.gates = {std::make_shared<Gate>()};
        return handle;
    };
    GUARD(clSetUserEventStatus, [](HostCall&, const Object& event, auto next, auto... all) {
        if (const std::lock_guard lock(hostMutex); event)
            if (const Place& place = static_cast<HostEvent&>(*event).place;
                place.stamp.queue == nullptr && place.isGated())
                setGate(*place.gates[0]);
        return next(all...);
    });
}

} // namespace

void watchLearning(cl_icd_dispatch& table)
{
    watchUserEvents(table);
    waitNext = std::exchange(table.clWaitForEvents, waitForEvents);
    static const auto finish = table.clFinish;
    table.clFinish = [](cl_command_queue handle) {
        HostCall call{"clFinish"};
        const HostQueue* queue = useAgain<HostQueue>(handle, call);
        if (queue == nullptr)
            return call.refusal != 0 ? call.refusal : finish(handle);
        std::unique_lock lock(hostMutex);
        const Place last = queue->order->last();
        lock.unlock();
        const cl_int status = finish(handle);
        noteSuccess();
        lock.lock();
        last.end();
        closeEndedTransfers();
        return status;
    };
    static const auto ask = table.clGetEventInfo;
    table.clGetEventInfo = [](cl_event event, cl_event_info name, size_t size, void* value,
                              size_t* sizeGiven) {
        const cl_int status = ask(event, name, size, value, sizeGiven);
        if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
            *static_cast<cl_int*>(value) <= CL_COMPLETE)
            learnOf(findObject(event));
        return status;
    };
    GUARD(clGetEventProfilingInfo, [](HostCall&, const Object& event, auto next, cl_event handle,
                                      cl_profiling_info name, auto... rest) {
        const cl_int status = next(handle, name, rest...);
        if (status == CL_SUCCESS && name >= CL_PROFILING_COMMAND_END)
            learnOf(event);
        return status;
    });
    GUARD(clSetEventCallback, [](HostCall&, const Object& event, auto next, cl_event handle,
                                 cl_int when, Notify notify, void* data) {
        if (!event || notify == nullptr)
            return next(handle, when, notify, data);
        auto* callback = new Callback{event, notify, data};
        const cl_int status = next(handle, when, callBack, callback);
        if (status != CL_SUCCESS)
            delete callback;
        return status;
    });
}

} // namespace clyde::layer
