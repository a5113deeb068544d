#include "waits.h"

#include "launch_watch.h"
#include "unset_marks.h"

namespace clyde::layer {
namespace {

using Table = cl_icd_dispatch;

template <auto Entry>
void watchEventQuery(Table& table)
{
    static const auto next = table.*Entry;
    table.*Entry = [](auto... all) {
        const cl_int status = next(all...);
        LaunchWatch::get().afterWait();
        return status;
    };
}

void watchQueues(Table& table)
{
    table.clFinish = [](cl_command_queue queue) {
        const std::uint64_t before = LaunchWatch::get().lastArrival();
        const cl_int status = driver.clFinish(queue);
        LaunchWatch::get().afterWait(status == CL_SUCCESS ? queue : nullptr, before);
        return status;
    };
    table.clReleaseCommandQueue = [](cl_command_queue queue) {
        LaunchWatch::get().leave(queue);
        const cl_int status = driver.clReleaseCommandQueue(queue);
        LaunchWatch::get().afterWait();
        return status;
    };
}

void countUserEvents(Table& table)
{
    table.clCreateUserEvent = [](auto... all) {
        cl_event event = driver.clCreateUserEvent(all...);
        LaunchWatch::get().openUserEvents += event != nullptr ? 1 : 0;
        return event;
    };
    table.clSetUserEventStatus = [](auto... all) {
        const cl_int status = driver.clSetUserEventStatus(all...);
        LaunchWatch::get().openUserEvents -= status == CL_SUCCESS ? 1 : 0;
        return status;
    };
}

} // namespace

cl_int enqueueWatched(Command& command)
{
    LaunchWatch& watch = LaunchWatch::get();
    const std::uint64_t before = watch.lastArrival();
    if (layer().settings.twins->followsUnsetMemory && command.waits.isValid())
        command.waits.add(markWritesOf(command));
    const cl_int status = command.enqueue(command);
    if (status != CL_SUCCESS)
        return status;
    if (command.event != nullptr && watch.lacksEvents())
        watch.lendEvent(command.queue, before, *command.event);
    // A write that blocks may return as soon as the driver has a copy of the bytes.
    if (command.blocks && command.kind != Command::Kind::Write)
        watch.afterWait(command.queue, before);
    return status;
}

void watchWaits(Table& table)
{
    watchEventQuery<&Table::clWaitForEvents>(table);
    watchEventQuery<&Table::clGetEventInfo>(table);
    watchQueues(table);
    countUserEvents(table);
}

} // namespace clyde::layer
