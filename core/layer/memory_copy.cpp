#include "memory_copy.h"

#include "os/system.h"

#include <algorithm>

namespace clyde::layer {

bool await(const Event& event)
{
    cl_event handle = event.get();
    return handle != nullptr && driver.clWaitForEvents(1, &handle) == CL_SUCCESS;
}

bool hasEnded(const Event& event)
{
    return !event || infoOf<cl_int>(driver.clGetEventInfo, event.get(),
                                    CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

MemoryCopy::MemoryCopy(cl_command_queue queue, cl_mem memory,
                       const protocol::RecordedMemory& layout, std::span<const cl_event> after)
    : bytes_(os::allocateForFilling(layout.size))
{
    const auto count = static_cast<cl_uint>(after.size());
    const cl_event* waits = after.empty() ? nullptr : after.data();
    const bool isImage = !layout.imageShape.empty();
    const std::array<size_t, 3> origin{};
    std::array<size_t, 3> region{1, 1, 1};
    std::ranges::reverse_copy(layout.imageShape, region.begin());
    cl_event read = nullptr;

    const auto flags = infoOf<cl_mem_flags>(driver.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
    if ((flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
        auto* context = infoOf<cl_context>(driver.clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
        cl_mem readable =
            driver.clCreateBuffer(context, CL_MEM_READ_WRITE, layout.size, nullptr, nullptr);
        if (readable == nullptr)
            return;
        cl_event copied = nullptr;
        if (isImage)
            driver.clEnqueueCopyImageToBuffer(queue, memory, readable, origin.data(), region.data(),
                                              0, count, waits, &copied);
        else
            driver.clEnqueueCopyBuffer(queue, memory, readable, 0, 0, layout.size, count, waits,
                                       &copied);
        if (const Event owned = own(copied))
            driver.clEnqueueReadBuffer(queue, readable, CL_FALSE, 0, layout.size, bytes_.data(), 1,
                                       &copied, &read);
        driver.clReleaseMemObject(readable);
    } else if (isImage) {
        driver.clEnqueueReadImage(queue, memory, CL_FALSE, origin.data(), region.data(), 0, 0,
                                  bytes_.data(), count, waits, &read);
    } else {
        driver.clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, layout.size, bytes_.data(), count,
                                   waits, &read);
    }
    read_ = own(read);
}

std::optional<std::string_view> MemoryCopy::bytes() const
{
    if (!await(read_))
        return std::nullopt;
    return std::string_view(reinterpret_cast<const char*>(bytes_.data()), bytes_.size());
}

} // namespace clyde::layer
