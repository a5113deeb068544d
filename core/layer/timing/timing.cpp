#include "timing/timing.h"

#include "known_programs.h"
#include "model/text.h"
#include "timing/call_log.h"
#include "timing/hidden_profiling.h"
#include "timing/repeats.h"

namespace clyde::layer {
namespace {

using Table = cl_icd_dispatch;
using Call = protocol::TimedCall;
using Kind = Call::Kind;

std::mutex mappedMutex;

/// The bytes that an unmap takes to the device, by pointer.
std::map<const void*, std::uint64_t>& mappedForWriting()
{
    static auto* const all = new std::map<const void*, std::uint64_t>;
    return *all;
}

std::uint64_t sizeOf(const Command& command)
{
    if (command.launch != nullptr)
        return command.launch->range().items();
    const std::optional<Region>& region = command.to ? command.to : command.from;
    const std::uint64_t bytes = region ? region->count() * region->unitBytes : 0;
    if (command.kind != Kind::Map && command.kind != Kind::Unmap)
        return bytes;
    const std::lock_guard lock(mappedMutex);
    if (command.kind == Kind::Unmap) {
        const auto entry = mappedForWriting().extract(command.mapped);
        return entry ? entry.mapped() : 0;
    }
    if (command.to)
        mappedForWriting()[command.mapped] = bytes;
    return bytes;
}

bool repeatsUpload(const Command& command)
{
    return command.kind == Kind::Write && command.from->box().steps.empty() &&
           isRepeatedUpload(command.to->memory, command.to->first(),
                            {static_cast<const char*>(command.from->memory) + command.from->first(),
                             command.from->count()});
}

cl_int timeCommand(Command& command)
{
    if (!command.canHaveEvent || (command.kind == Kind::Other && command.event == nullptr))
        return command.enqueue(command);
    const HostStack stack = currentStack();
    cl_event event = nullptr;
    cl_event* const programs = std::exchange(command.event, &event);
    Call call{.kind = command.kind, .blocks = command.blocks, .called = CallLog::now()};
    const cl_int status = command.enqueue(command);
    call.returned = CallLog::now();
    if (status != CL_SUCCESS || event == nullptr)
        return status;
    call.size = sizeOf(command);
    call.isRepeat = repeatsUpload(command);
    std::string_view name = command.name;
    if (const KnownKernel* kernel =
            command.launch != nullptr ? launchedKernel(command.launch->kernel) : nullptr) {
        name = kernel->name;
        call.launch = command.launch->number;
    }
    // The program's variable may be one in the wait list.
    if (programs != nullptr)
        driver.clRetainEvent(event);
    CallLog::get().addCommand(std::move(call), name, stack, command.waits.given(), command.queue,
                              event);
    if (programs != nullptr)
        *programs = event;
    return status;
}

void timeWaits(Table& table)
{
    table.clFinish = [](cl_command_queue queue) {
        const HostStack stack = currentStack();
        const std::int64_t called = CallLog::now();
        const cl_int status = driver.clFinish(queue);
        CallLog::get().addCall(
            {.kind = Kind::Wait, .blocks = true, .called = called, .returned = CallLog::now()},
            "clFinish", stack, {}, queue);
        return status;
    };
    table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
        const HostStack stack = currentStack();
        const std::int64_t called = CallLog::now();
        const cl_int status = driver.clWaitForEvents(count, events);
        CallLog::get().addCall(
            {.kind = Kind::Wait, .blocks = true, .called = called, .returned = CallLog::now()},
            "clWaitForEvents", stack, WaitList(count, events).given());
        return status;
    };
    table.clCreateUserEvent = [](auto... all) {
        cl_event event = driver.clCreateUserEvent(all...);
        CallLog::get().forget(event);
        return event;
    };
}

template <auto Entry>
void timeBuild(Table& table)
{
    static const auto next = table.*Entry;
    table.*Entry = [](auto target, cl_uint count, const cl_device_id* devices, const char* options,
                      auto... rest) {
        Call call{.kind = Kind::Build, .called = CallLog::now()};
        const auto result = next(target, count, devices, options, rest...);
        call.returned = CallLog::now();
        std::string kernels;
        if constexpr (std::is_same_v<decltype(target), cl_program>) {
            call.isRepeat =
                result == CL_SUCCESS &&
                isRepeatedBuild(target, {devices, devices != nullptr ? count : 0}, options);
            if (result == CL_SUCCESS)
                kernels = textInfoOf(driver.clGetProgramInfo, target, CL_PROGRAM_KERNEL_NAMES);
        }
        CallLog::get().addCall(
            call, kernels.empty() ? "Build" : "Build of " + excerpt(replaceAll(kernels, ";", ", ")),
            currentStack());
        return result;
    };
}

template <auto Entry, std::size_t hostArgument>
void timeCreation(Table& table)
{
    static const auto next = table.*Entry;
    table.*Entry = [](auto... all) {
        Call call{.kind = Kind::Creation, .called = CallLog::now()};
        cl_mem memory = next(all...);
        call.returned = CallLog::now();
        if (memory == nullptr ||
            (infoOf<cl_mem_flags>(driver.clGetMemObjectInfo, memory, CL_MEM_FLAGS) &
             CL_MEM_COPY_HOST_PTR) == 0)
            return memory;
        const HostStack stack = currentStack();
        call.size = infoOf<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE);
        const bool isBuffer = infoOf<cl_mem_object_type>(driver.clGetMemObjectInfo, memory,
                                                         CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
        call.isRepeat =
            isBuffer &&
            isRepeatedUpload(
                stack.returnAddresses, reinterpret_cast<std::uintptr_t>(stack.script),
                {static_cast<const char*>(std::get<hostArgument>(std::tuple(all...))), call.size});
        CallLog::get().addCall(call, isBuffer ? "clCreateBuffer" : "clCreateImage", stack);
        return memory;
    };
}

} // namespace

CommandHandler timeCalls(Table& table)
{
    hideProfiling(table, [](cl_command_queue queue) { CallLog::get().addQueue(queue); });
    timeWaits(table);
    timeBuild<&Table::clBuildProgram>(table);
    timeBuild<&Table::clCompileProgram>(table);
    timeBuild<&Table::clLinkProgram>(table);
    timeCreation<&Table::clCreateBuffer, 3>(table);
    timeCreation<&Table::clCreateBufferWithProperties, 4>(table);
    timeCreation<&Table::clCreateImage, 4>(table);
    timeCreation<&Table::clCreateImage2D, 6>(table);
    return timeCommand;
}

} // namespace clyde::layer
