// A recorded launch becomes a chain in the program's own queue:
//
//     read the inputs - [inputs saved] - the kernel - read the outputs - [outputs saved] - marker
//
// The two in brackets are user events, which a thread sets when the files are written. The call
// cannot simply wait for all that, since the launch may itself wait for an event that the program
// will set later. So it waits a moment, and if that is not enough it returns the marker in place
// of the kernel's event. Then nothing that the program does next can overtake the reads.

#include "recording.h"

#include "ipc/codec.h"
#include "ipc/files.h"
#include "memory_copy.h"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <thread>

namespace clyde::layer {
namespace {

constexpr std::chrono::milliseconds patience(500);

struct StandIns {
    std::mutex mutex;
    /// Both are kept, so that neither handle is used again.
    std::map<cl_event, std::pair<Event, Event>> markers;
};

StandIns& standIns()
{
    static auto* const all = new StandIns;
    return *all;
}

template <typename Handle>
Handle handleIn(const ipc::RecordedArgument& argument)
{
    return argument.bytes.size() == sizeof(void*)
               ? static_cast<Handle>(
                     loadAs<void*>(reinterpret_cast<const std::byte*>(argument.bytes.data())))
               : nullptr;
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
    void save() const { ipc::writeFileUnsynced(layer().paths.launch(serial), ipc::encode(launch)); }
    void saveInputs();
    void saveOutputs();
    void finish();

    std::uint64_t serial = ++layer().tally->records;
    std::shared_ptr<const KnownProgram> program;
    ipc::RecordedLaunch launch;
    std::vector<cl_mem> memories;
    std::vector<MemoryCopy> inputs;
    std::vector<MemoryCopy> outputs;
    std::string storeProblem;
    Event inputsSaved;
    Event ran;
    Event outputsSaved;
};

Recording::Recording(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number)
    : program(kernel.program),
      launch{kernel.name, number, program->id, "", call.range, kernel.arguments}
{
    auto* device = infoOf<cl_device_id>(driver.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
    launch.device = textInfoOf(driver.clGetDeviceInfo, device, CL_DEVICE_NAME);
    launch.problem = program->recorded.problem;
    if (kernel.usesSharedMemory)
        launch.problem = "it uses shared virtual memory, whose pointers mean nothing in another "
                         "process. Pass buffers to capture it";
    for (ipc::RecordedArgument& argument : launch.arguments) {
        argument.sampler = flagsOfSampler(handleIn<cl_sampler>(argument));
        auto* memory = handleIn<cl_mem>(argument);
        if (!isLiveMemory(memory))
            continue;
        const ipc::RecordedMemory layout = describeMemory(memory);
        const auto same =
            std::ranges::find_if(launch.memories, [&](const ipc::RecordedMemory& other) {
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
        if (!hash.empty() && ipc::fileStamp(layer().paths.data(hash)).empty() &&
            fresh.emplace(hash, *bytes).second)
            size += bytes->size();
    }
    if ((layer().tally->storedBytes += size) > layer().filter.sizeLimit) {
        layer().tally->isClosed = true;
        storeProblem = "its data would pass the size limit. Raise --max-size";
        return std::nullopt;
    }
    for (const auto& [hash, bytes] : fresh)
        ipc::writeFileUnsynced(layer().paths.data(hash), bytes);
    return hashes;
}

void Recording::saveInputs()
{
    // So it stays if writing fails.
    launch.problem = "its inputs could not be written";
    if (const std::string path = layer().paths.program(program->id); ipc::fileStamp(path).empty())
        ipc::writeFileUnsynced(path, ipc::encode(program->recorded));
    const auto hashes = store(inputs);
    launch.problem = storeProblem;
    for (std::size_t i = 0; hashes && i < hashes->size(); ++i)
        launch.memories[i].before = hashes->at(i);
    save();
}

void Recording::saveOutputs()
{
    const auto start = std::chrono::steady_clock::now();
    if (!ran || !launch.problem.empty())
        return;
    if (await(ran)) {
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
    orCloseCapture([&] { saveInputs(); });
    inputs.clear();
    driver.clSetUserEventStatus(inputsSaved.get(), CL_COMPLETE);
    orCloseCapture([&] { saveOutputs(); });
    outputs.clear();
    driver.clSetUserEventStatus(outputsSaved.get(), CL_COMPLETE);
}

/// Gives the marker, if the kernel was enqueued.
Event enqueueChain(const LaunchCall& call, Recording& recording)
{
    orCloseCapture([&] { recording.enqueueReads(call.queue, call.waits, recording.inputs); });
    std::vector<cl_event> waits(call.waits.begin(), call.waits.end());
    waits.push_back(recording.inputsSaved.get());
    cl_event ran = nullptr;
    cl_event marker = nullptr;
    recording.launch.error = call.enqueue(static_cast<cl_uint>(waits.size()), waits.data(), &ran);
    if (recording.launch.error == CL_SUCCESS) {
        recording.ran = ownEvent(ran);
        if (layer().filter.keepsOutputs)
            orCloseCapture([&] {
                recording.enqueueReads(call.queue, {&ran, 1}, recording.outputs);
            });
        waits = {ran, recording.outputsSaved.get()};
        driver.clEnqueueMarkerWithWaitList(call.queue, 2, waits.data(), &marker);
    }
    driver.clFlush(call.queue);
    return ownEvent(marker);
}

} // namespace

cl_int enqueueAndRecord(const LaunchCall& call, const KnownKernel& kernel, std::uint64_t number)
{
    const auto recording = std::make_shared<Recording>(call, kernel, number);
    auto* context = infoOf<cl_context>(driver.clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT);
    if (recording->launch.problem.empty()) {
        recording->inputsSaved = ownEvent(driver.clCreateUserEvent(context, nullptr));
        recording->outputsSaved = ownEvent(driver.clCreateUserEvent(context, nullptr));
        if (!recording->inputsSaved || !recording->outputsSaved)
            recording->launch.problem = "its queue is not valid, or its driver has no user events";
    }
    if (!recording->launch.problem.empty()) {
        orCloseCapture([&] { recording->save(); });
        return call.enqueue(static_cast<cl_uint>(call.waits.size()), call.waits.data(), call.event);
    }

    const Event marker = enqueueChain(call, *recording);
    const cl_int status = recording->launch.error;
    Event given = recording->ran;
    std::packaged_task<void()> task([recording] { recording->finish(); });
    const std::future<void> finished = task.get_future();
    std::thread(std::move(task)).detach();
    if (finished.wait_for(patience) != std::future_status::ready && marker &&
        call.event != nullptr) {
        const std::lock_guard lock(standIns().mutex);
        standIns().markers[marker.get()] = {marker, given};
        given = marker;
    }
    if (given && call.event != nullptr)
        driver.clRetainEvent(*call.event = given.get());
    return status;
}

cl_event eventBehind(cl_event event)
{
    const std::lock_guard lock(standIns().mutex);
    const auto found = standIns().markers.find(event);
    return found == standIns().markers.end() ? event : found->second.second.get();
}

} // namespace clyde::layer
