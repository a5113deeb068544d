#include "connection.h"
#include "host/host_checks.h"
#include "known_memory.h"
#include "launch_watch.h"
#include "os/files.h"
#include "os/system.h"
#include "protocol/codec.h"
#include "recording.h"
#include "stand_in.h"
#include "timing/timing.h"
#include "waits.h"

#include <CL/cl_layer.h>

namespace clyde::layer {
namespace {

const Layer* theLayer = nullptr;

cl_int launch(LaunchCall& call)
{
    KnownKernel* kernel = launchedKernel(call.kernel);
    if (kernel == nullptr || !call.waits.isValid())
        return call.enqueue();
    ++*kernel->launchesInBuild;
    const std::uint64_t number = call.number = ++kernel->tally.load()->launches;
    const protocol::LayerSettings& settings = layer().settings;
    const auto enqueue = [&](const LaunchCall& made) {
        return settings.twins ? enqueueChecked(made, *kernel, number) : made.enqueue();
    };
    if (kernel->isToBeRecorded && settings.filter.takesLaunch(number) && !layer().tally->isClosed &&
        (!settings.twins || settings.twins->recordsAll || needsReplay(call, *kernel)))
        return enqueueAndRecord(call, *kernel, number, enqueue);
    return enqueue(call);
}

cl_int passOn(Command& command)
{
    return layer().settings.twins ? enqueueWatched(command) : command.enqueue(command);
}

void hideMarkers(cl_icd_dispatch& table)
{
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
        const auto settings =
            protocol::decode<protocol::LayerSettings>(os::readBytes(paths.settings()));
        const auto tally = os::LaunchTally::open(paths.tally());
        theLayer = new Layer{paths, settings, tally};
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

} // namespace clyde::layer

/// For a test runner: the errors since the last call, as text that lasts until the next.
extern "C" __attribute__((visibility("default"))) const char* clydeEndPart()
{
    using namespace clyde::layer;
    static auto* const errors = new std::string;
    if (theLayer == nullptr || !layer().settings.twins)
        return "";
    try {
        LaunchWatch::get().endPart();
        *errors = askAfterNotices({}).errors;
    } catch (const std::exception& error) {
        *errors = std::string("clyde: the launches could not be checked: ") + error.what();
    }
    return errors->c_str();
}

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
    watchPrograms(table);
    watchMemory(table);
    hideMarkers(table);
    if (layer().settings.twins)
        watchWaits(table);
    using Calls = clyde::protocol::LayerSettings::Calls;
    const Calls calls = layer().settings.calls;
    watchCommands(table,
                  calls == Calls::Checked ? checkHost(table, passOn)
                                          : (calls == Calls::Timed ? timeCalls(table) : passOn),
                  launch);
    *given = &table;
    return CL_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
