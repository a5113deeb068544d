// A recorded launch becomes a chain in the program's own queue:
//
//     read the inputs - [inputs saved] - the kernel - read the outputs - [outputs saved] - marker
//
// The call waits a moment for each read, and writes the files itself. It cannot wait longer, since
// the launch may depend on an event that the program will set later. Then a thread takes over: the
// steps in brackets become user events that it sets, and the program gets the marker in place of
// the kernel's event, so that nothing it does next can overtake the reads. That is the last resort,
// since after one user event NVIDIA's driver takes up to twice as long over every short launch.

#include "recording.h"

#include "known_memory.h"
#include "memory_copy.h"
#include "model/hints.h"
#include "os/files.h"
#include "protocol/codec.h"

#include <algorithm>

#include <map>
#include <mutex>
#include <thread>

namespace clyde::layer {
namespace {

constexpr std::chrono::milliseconds patience(500);

struct Markers {
    std::mutex mutex;
    /// Both are kept, so that neither handle is used again.
    std::map<cl_event, std::pair<Event, Event>> markers;
};

Markers& allMarkers()
{
    static auto* const all = new Markers;
    return *all;
}

std::map<std::string, std::uint64_t> launchesOf(KnownBuild& build)
{
    const std::lock_guard lock(build.mutex);
    return {build.launches.begin(), build.launches.end()};
}

/// Whatever fails here ends the capture, and not the program.
template <typename Work>
void orCloseCapture(Work&& work)
{
    try {
        work();
    } catch (const std::exception& error) {
        layer().tally->fail(error.what());
    }
}

struct Recording {
    Recording(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number);

    void enqueueReads(cl_command_queue queue, std::span<const cl_event> after,
                      std::vector<MemoryCopy>& copies) const;
    std::optional<std::vector<std::string>> store(const std::vector<MemoryCopy>& copies);
    void save() const
    {
        os::writeFileUnsynced(layer().paths.launch(serial), protocol::encode(launch));
    }
    void saveInputs();
    void saveOutputs();
    void finish();

    std::uint64_t serial = ++layer().tally->records;
    std::shared_ptr<const KnownProgram> program;
    protocol::RecordedLaunch launch;
    std::vector<cl_mem> memories;
    std::vector<MemoryCopy> inputs;
    std::vector<MemoryCopy> outputs;
    std::string storeProblem;
    std::chrono::steady_clock::time_point start;
    /// Both are null unless a thread has to take over.
    Event inputsSaved;
    Event outputsSaved;
    Event ran;
};

Recording::Recording(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number)
    : program(kernel.build->programOn(deviceOf(call.queue))),
      launch{kernel.name, number,       program->id,
             "",          call.range(), {kernel.arguments.begin(), kernel.arguments.end()}}
{
    auto* device = deviceOf(call.queue);
    launch.device = textInfoOf(driver.clGetDeviceInfo, device, CL_DEVICE_NAME);
    launch.problem = program->recorded.problem;
    if (device == nullptr)
        launch.problem = "its queue is not valid";
    launch.build = kernel.build->id;
    launch.earlierLaunches = launchesOf(*kernel.build);
    --launch.earlierLaunches[kernel.name];
    const auto indirect = kernel.settings.find(CL_KERNEL_EXEC_INFO_SVM_PTRS);
    if ((indirect != kernel.settings.end() && !indirect->second.empty()) ||
        std::ranges::any_of(kernel.arguments, &protocol::RecordedArgument::isSharedMemory))
        launch.problem = "it uses shared virtual memory, whose pointers mean nothing in another "
                         "process. Pass buffers to capture it";
    for (protocol::RecordedArgument& argument : launch.arguments) {
        argument.sampler = flagsOfSampler(handleIn<cl_sampler>(argument));
        auto* memory = handleIn<cl_mem>(argument);
        const auto known = knownMemory(memory);
        if (!known)
            continue;
        const protocol::RecordedMemory& layout = known->layout;
        const auto same =
            std::ranges::find_if(launch.memories, [&](const protocol::RecordedMemory& other) {
                return other.whole == layout.whole && other.offset == layout.offset &&
                       other.size == layout.size;
            });
        if (layout.size == 0)
            continue;
        argument.memory = static_cast<unsigned>(same - launch.memories.begin());
        if (same == launch.memories.end()) {
            launch.memories.push_back(layout);
            memories.push_back(memory);
        }
    }
}

void Recording::enqueueReads(cl_command_queue queue, std::span<const cl_event> after,
                             std::vector<MemoryCopy>& copies) const
{
    copies.reserve(memories.size());
    for (std::size_t i = 0; i < memories.size(); ++i)
        copies.emplace_back(queue, memories[i], launch.memories[i], after);
}

/// All of them or none. Gives their hashes.
std::optional<std::vector<std::string>> Recording::store(const std::vector<MemoryCopy>& copies)
{
    std::vector<std::string> hashes;
    std::map<std::string, std::string_view> fresh;
    std::uint64_t size = 0;
    for (const MemoryCopy& copy : copies) {
        const std::optional<std::string_view> bytes = copy.bytes();
        if (!bytes) {
            storeProblem = "the driver did not give out its buffers: a command before it failed, "
                           "or the device's memory is full";
            return std::nullopt;
        }
        const std::string& hash = hashes.emplace_back(hashOf(*bytes));
        if (!hash.empty() && os::fileStamp(layer().paths.data(hash)).empty() &&
            fresh.emplace(hash, *bytes).second)
            size += bytes->size();
    }
    if (layer().tally->storedBytes.fetch_add(size) + size > layer().settings.filter.sizeLimit) {
        layer().tally->isClosed = true;
        storeProblem =
            "its data would pass the size limit. " + std::string(hints::captureSize.inTerminal);
        return std::nullopt;
    }
    for (const auto& [hash, bytes] : fresh)
        os::writeFileUnsynced(layer().paths.data(hash), bytes);
    return hashes;
}

void Recording::saveInputs()
{
    // So it stays if writing fails.
    launch.problem = "its inputs could not be written";
    if (const std::string path = layer().paths.program(program->id); os::fileStamp(path).empty())
        os::writeFileUnsynced(path, protocol::encode(program->recorded));
    const auto hashes = store(inputs);
    launch.problem = storeProblem;
    for (std::size_t i = 0; hashes && i < hashes->size(); ++i)
        launch.memories[i].before = hashes->at(i);
    save();
    inputs.clear();
    start = std::chrono::steady_clock::now();
}

void Recording::saveOutputs()
{
    if (launch.problem.empty() && await(ran)) {
        launch.seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        save();
        const auto hashes = store(outputs);
        for (std::size_t i = 0; hashes && i < hashes->size(); ++i)
            launch.memories[i].after = hashes->at(i);
    }
    save();
}

void Recording::finish()
{
    if (inputsSaved) {
        orCloseCapture([&] { saveInputs(); });
        driver.clSetUserEventStatus(inputsSaved.get(), CL_COMPLETE);
    }
    orCloseCapture([&] { saveOutputs(); });
    outputs.clear();
    if (outputsSaved)
        driver.clSetUserEventStatus(outputsSaved.get(), CL_COMPLETE);
}

bool endsSoon(cl_command_queue queue, const std::vector<MemoryCopy>& copies, const Event& kernel)
{
    driver.clFlush(queue);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!hasEnded(kernel) || !std::ranges::all_of(copies, &MemoryCopy::hasEnded)) {
        if (std::chrono::steady_clock::now() > deadline)
            return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    return true;
}

Event makeUserEvent(cl_command_queue queue)
{
    auto* context = infoOf<cl_context>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    return own(driver.clCreateUserEvent(context, nullptr));
}

/// Up to the reads of the outputs.
void enqueueChain(LaunchCall call, Recording& recording, const Enqueue& enqueue)
{
    orCloseCapture([&] {
        recording.enqueueReads(call.queue, {call.waits.events(), call.waits.count()},
                               recording.inputs);
    });
    if (!endsSoon(call.queue, recording.inputs, nullptr))
        recording.inputsSaved = makeUserEvent(call.queue);
    if (recording.inputsSaved)
        call.waits.add(recording.inputsSaved);
    else
        orCloseCapture([&] { recording.saveInputs(); });
    cl_event ran = nullptr;
    call.event = &ran;
    recording.launch.error = enqueue(call);
    if (recording.launch.error != CL_SUCCESS)
        return;
    recording.ran = own(ran);
    if (layer().settings.filter.keepsOutputs)
        orCloseCapture([&] { recording.enqueueReads(call.queue, {&ran, 1}, recording.outputs); });
}

/// Gives the marker, if the kernel was enqueued.
Event finishInThread(cl_command_queue queue, const std::shared_ptr<Recording>& recording)
{
    cl_event marker = nullptr;
    if (recording->ran) {
        recording->outputsSaved = makeUserEvent(queue);
        const std::array waits{recording->ran.get(), recording->outputsSaved.get()};
        driver.clEnqueueMarkerWithWaitList(queue, 2, waits.data(), &marker);
    }
    driver.clFlush(queue);
    std::thread([recording] { recording->finish(); }).detach();
    return own(marker);
}

} // namespace

cl_int enqueueAndRecord(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number,
                        const Enqueue& enqueue)
{
    const auto recording = std::make_shared<Recording>(call, kernel, number);
    if (!recording->launch.problem.empty()) {
        orCloseCapture([&] { recording->save(); });
        return enqueue(call);
    }

    enqueueChain(call, *recording, enqueue);
    const cl_int status = recording->launch.error;
    Event given = recording->ran;
    if (!recording->inputsSaved && endsSoon(call.queue, recording->outputs, recording->ran)) {
        recording->finish();
    } else if (const Event marker = finishInThread(call.queue, recording);
               marker && call.event != nullptr) {
        const std::lock_guard lock(allMarkers().mutex);
        allMarkers().markers[marker.get()] = {marker, given};
        given = marker;
    }
    if (given && call.event != nullptr)
        driver.clRetainEvent(*call.event = given.get());
    return status;
}

cl_event eventBehind(cl_event event)
{
    if (layer().tally->records == 0)
        return event;
    const std::lock_guard lock(allMarkers().mutex);
    const auto found = allMarkers().markers.find(event);
    return found == allMarkers().markers.end() ? event : found->second.second.get();
}

} // namespace clyde::layer
