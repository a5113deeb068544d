#include "timing/hidden_profiling.h"

#include <mutex>

namespace clyde::layer {
namespace {

using Properties = std::vector<cl_queue_properties>;

std::mutex hiddenMutex;
void (*tellOfQueue)(cl_command_queue) = nullptr;

/// The queues that did not ask for profiling, with the lists that they were made from.
std::map<cl_command_queue, Properties>& hidden()
{
    static auto* const queues = new std::map<cl_command_queue, Properties>;
    return *queues;
}

std::optional<Properties> hiddenIn(cl_command_queue queue)
{
    const std::lock_guard lock(hiddenMutex);
    return hidden().contains(queue) ? std::optional(hidden()[queue]) : std::nullopt;
}

cl_command_queue noteQueue(cl_command_queue queue, bool isHidden, Properties given)
{
    if (queue == nullptr)
        return queue;
    tellOfQueue(queue);
    const std::lock_guard lock(hiddenMutex);
    hidden().erase(queue);
    if (isHidden)
        hidden()[queue] = std::move(given);
    return queue;
}

cl_command_queue createQueue(cl_context context, cl_device_id device,
                             const cl_queue_properties* list, cl_int* status)
{
    Properties given;
    for (const cl_queue_properties* at = list; at != nullptr && *at != 0; at += 2)
        given.insert(given.end(), at, at + 2);
    Properties used = given;
    std::size_t flags = 0;
    while (flags < used.size() && used[flags] != CL_QUEUE_PROPERTIES)
        flags += 2;
    if (flags++ == used.size())
        used.insert(used.end(), {CL_QUEUE_PROPERTIES, 0});
    const bool hides = (used[flags] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
    used[flags] |= CL_QUEUE_PROFILING_ENABLE;
    used.push_back(0);
    if (list != nullptr)
        given.push_back(0);
    return noteQueue(driver.clCreateCommandQueueWithProperties(context, device,
                                                               hides ? used.data() : list, status),
                     hides, std::move(given));
}

cl_int describeQueue(cl_command_queue queue, cl_command_queue_info name, size_t size, void* value,
                     size_t* sizeGiven)
{
    const std::optional<Properties> given = hiddenIn(queue);
    if (given && name == CL_QUEUE_PROPERTIES_ARRAY &&
        driver.clGetCommandQueueInfo(queue, name, 0, nullptr, nullptr) == CL_SUCCESS) {
        const std::size_t bytes = given->size() * sizeof(cl_queue_properties);
        if (value != nullptr && size < bytes)
            return CL_INVALID_VALUE;
        if (value != nullptr)
            std::ranges::copy(*given, static_cast<cl_queue_properties*>(value));
        if (sizeGiven != nullptr)
            *sizeGiven = bytes;
        return CL_SUCCESS;
    }
    const cl_int status = driver.clGetCommandQueueInfo(queue, name, size, value, sizeGiven);
    if (given && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value != nullptr)
        *static_cast<cl_command_queue_properties*>(value) &=
            ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    return status;
}

} // namespace

void hideProfiling(cl_icd_dispatch& table, void (*onQueue)(cl_command_queue))
{
    tellOfQueue = onQueue;
    table.clCreateCommandQueue = [](cl_context context, cl_device_id device,
                                    cl_command_queue_properties flags, cl_int* status) {
        return noteQueue(
            driver.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status),
            (flags & CL_QUEUE_PROFILING_ENABLE) == 0, {});
    };
    table.clCreateCommandQueueWithProperties = createQueue;
    table.clGetCommandQueueInfo = describeQueue;
    table.clGetEventProfilingInfo = [](cl_event event, auto... rest) {
        return hiddenIn(
                   infoOf<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
                   ? CL_PROFILING_INFO_NOT_AVAILABLE
                   : driver.clGetEventProfilingInfo(event, rest...);
    };
}

} // namespace clyde::layer
