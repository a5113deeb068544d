#include "waits.h"

#include "launch_watch.h"

namespace clyde::layer {
namespace {

using Table = cl_icd_dispatch;

bool hasSucceeded(cl_int status)
{
    return status == CL_SUCCESS;
}

bool hasSucceeded(const void* mapped)
{
    return mapped != nullptr;
}

constexpr int neverBlocks = -1;

/// `flag` is the index of the argument that says whether the call blocks.
template <int flag, auto Entry>
void watchCommand(Table& table)
{
    static const auto next = table.*Entry;
    table.*Entry = [](auto... all) {
        const std::tuple arguments(all...);
        LaunchWatch& watch = LaunchWatch::get();
        const std::uint64_t before = watch.lastArrival();
        const auto result = next(all...);
        if (!hasSucceeded(result))
            return result;
        if (cl_event* event = std::get<cl_event*>(arguments);
            event != nullptr && watch.lacksEvents())
            watch.lendEvent(std::get<0>(arguments), before, *event);
        if constexpr (flag != neverBlocks)
            if (std::get<flag>(arguments) != CL_FALSE)
                watch.afterWait(std::get<0>(arguments), before);
        return result;
    };
}

template <int flag, auto... Entries>
void watchCommands(Table& table)
{
    (watchCommand<flag, Entries>(table), ...);
}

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

void watchWaits(Table& table)
{
    watchCommands<2, &Table::clEnqueueReadBuffer, &Table::clEnqueueReadBufferRect,
                  &Table::clEnqueueReadImage, &Table::clEnqueueMapBuffer,
                  &Table::clEnqueueMapImage>(table);
    watchCommands<1, &Table::clEnqueueSVMMap, &Table::clEnqueueSVMMemcpy>(table);
    // A write that blocks may return as soon as the driver has a copy of the bytes.
    watchCommands<neverBlocks, &Table::clEnqueueWriteBuffer, &Table::clEnqueueWriteBufferRect,
                  &Table::clEnqueueWriteImage, &Table::clEnqueueFillBuffer,
                  &Table::clEnqueueFillImage, &Table::clEnqueueCopyBuffer,
                  &Table::clEnqueueCopyBufferRect, &Table::clEnqueueCopyImage,
                  &Table::clEnqueueCopyBufferToImage, &Table::clEnqueueCopyImageToBuffer,
                  &Table::clEnqueueUnmapMemObject, &Table::clEnqueueMigrateMemObjects,
                  &Table::clEnqueueMarker, &Table::clEnqueueMarkerWithWaitList,
                  &Table::clEnqueueBarrierWithWaitList, &Table::clEnqueueNDRangeKernel,
                  &Table::clEnqueueTask, &Table::clEnqueueNativeKernel, &Table::clEnqueueSVMUnmap,
                  &Table::clEnqueueSVMMemFill, &Table::clEnqueueReleaseGLObjects>(table);
    watchEventQuery<&Table::clWaitForEvents>(table);
    watchEventQuery<&Table::clGetEventInfo>(table);
    watchQueues(table);
    countUserEvents(table);
}

} // namespace clyde::layer
