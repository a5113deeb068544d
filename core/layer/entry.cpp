#include "os/files.h"
#include "os/system.h"
#include "protocol/codec.h"
#include "recording.h"

#include <CL/cl_layer.h>
#include <algorithm>
#include <fmt/core.h>
#include <xxhash.h>

namespace clyde::layer {
namespace {

const Layer* theLayer = nullptr;

NDRange rangeOf(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local)
{
    NDRange range{std::clamp(dimensions, 1U, 3U)};
    for (unsigned axis = 0; axis < std::min(dimensions, 3U); ++axis) {
        range.offset.at(axis) = offset != nullptr ? offset[axis] : 0;
        range.global.at(axis) = global != nullptr ? global[axis] : 0;
        if (local != nullptr)
            range.local.emplace(range.local.value_or(Size3{1, 1, 1})).at(axis) = local[axis];
    }
    return range;
}

/// Counts the launch. Gives its number if it is to be recorded, and else 0.
std::uint64_t numberToRecord(const KnownKernel* kernel, cl_uint waitCount, const cl_event* waits)
{
    if (kernel == nullptr || (waitCount == 0) != (waits == nullptr))
        return 0;
    ++*kernel->launchesInBuild;
    const std::uint64_t number = ++kernel->tally.load()->launches;
    return kernel->isWanted && layer().filter.takesLaunch(number) && !layer().tally->isClosed
               ? number
               : 0;
}

void watchLaunches(cl_icd_dispatch& table)
{
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global,
                                      const size_t* local, cl_uint waitCount, const cl_event* waits,
                                      cl_event* event) {
        const auto enqueue = [&](auto... events) {
            return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                 events...);
        };
        const KnownKernel* known = launchedKernel(kernel);
        if (const std::uint64_t number = numberToRecord(known, waitCount, waits))
            return enqueueAndRecord({queue,
                                     rangeOf(dimensions, offset, global, local),
                                     {waits, waitCount},
                                     event,
                                     enqueue},
                                    *known, number);
        return enqueue(waitCount, waits, event);
    };
    table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                             const cl_event* waits, cl_event* event) {
        const auto enqueue = [&](auto... events) {
            return driver.clEnqueueTask(queue, kernel, events...);
        };
        const KnownKernel* known = launchedKernel(kernel);
        if (const std::uint64_t number = numberToRecord(known, waitCount, waits))
            return enqueueAndRecord(
                {queue, {.local = Size3{1, 1, 1}}, {waits, waitCount}, event, enqueue}, *known,
                number);
        return enqueue(waitCount, waits, event);
    };
    table.clGetEventProfilingInfo = [](cl_event event, auto... rest) {
        return driver.clGetEventProfilingInfo(eventBehind(event), rest...);
    };
    table.clGetEventInfo = [](cl_event event, cl_event_info name, auto... rest) {
        return driver.clGetEventInfo(name == CL_EVENT_COMMAND_TYPE ? eventBehind(event) : event,
                                     name, rest...);
    };
}

/// False if there is no capture to add to: the program has outlived it.
bool joinCapture()
{
    try {
        const protocol::JournalPaths paths{os::environmentVariable(protocol::captureVariable)};
        theLayer = new Layer{paths, protocol::decode<CaptureFilter>(os::readBytes(paths.filter())),
                             os::LaunchTally::open(paths.tally())};
        ++theLayer->tally->processes;
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

} // namespace

const Layer& layer()
{
    return *theLayer;
}

std::string hashOf(std::string_view bytes)
{
    if (bytes.empty() ||
        (bytes.front() == 0 && bytes.substr(1) == bytes.substr(0, bytes.size() - 1)))
        return {};
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace clyde::layer

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are in C's style

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* sizeGiven)
{
    if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
    if (sizeGiven != nullptr)
        *sizeGiven = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* next, cl_uint* countGiven,
                   const cl_icd_dispatch** given)
{
    using namespace clyde::layer;
    static cl_icd_dispatch table;
    if (theLayer != nullptr)
        theLayer->tally->fail("The program loads a second OpenCL loader, whose launches cannot be "
                              "seen. Make it use one");
    if (theLayer != nullptr || !joinCapture())
        return CL_INVALID_VALUE;
    *countGiven = std::min<cl_uint>(count, sizeof table / sizeof(void*));
    std::memcpy(&driver, next, *countGiven * sizeof(void*));
    table = driver;
    watchObjects(table);
    watchLaunches(table);
    *given = &table;
    return CL_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
