#include "host/command_faults.h"

#include "host/creation_faults.h"
#include "model/text.h"
#include "twin_device.h"

#include <bit>
#include <fmt/core.h>

namespace clyde::layer {
namespace {

using Kind = Command::Kind;
using Space = Region::Space;

MaybeFault faultOfContext(const HostObject* object, const CheckedCommand& checked)
{
    if (object == nullptr || checked.queue == nullptr || object->context == nullptr ||
        object->context == checked.queue->context)
        return std::nullopt;
    return Fault{
        fmt::format("the {} belongs to another context than the queue", object->noun()),
        "Use a queue of its own context: contexts share no objects.",
        {},
        {{"it was made here", object->made}, {"the queue was made here", checked.queue->made}}};
}

MaybeFault faultOfHostAccess(const HostMemory* memory, bool isWrite)
{
    const cl_mem_flags flags = memory != nullptr ? memory->flags : 0;
    const cl_mem_flags barring = isWrite ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY;
    if ((flags & (barring | CL_MEM_HOST_NO_ACCESS)) == 0)
        return std::nullopt;
    const char* only = isWrite ? "READ_ONLY" : "WRITE_ONLY";
    return Fault{fmt::format("the host {} {} that is `CL_MEM_HOST_{}`",
                             isWrite ? "writes" : "reads",
                             memory->isImage ? "an image" : "a buffer",
                             (flags & barring) != 0 ? only : "NO_ACCESS"),
                 "Make it without that flag, or copy through another buffer.",
                 {},
                 {{"it was made here", memory->made}}};
}

MaybeFault faultOfArguments(HostKernel& kernel)
{
    const std::vector<HostArgument>& arguments = kernel.arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Parameter* parameter = kernel.parameter(i);
        if (!arguments[i].isSet && !arguments[i].isExplained && !arguments[i].failure &&
            !unseenCalls.setArguments)
            return Fault{
                fmt::format("{} of `{}` was never set", kernel.nameOf(i), kernel.source().name),
                fmt::format("Call `clSetKernelArg` for index {} first. Each kernel object "
                            "has arguments of its own.",
                            i),
                parameter != nullptr ? parameter->name : ""};
        if (parameter == nullptr || parameter->kind != Parameter::Kind::Image ||
            !parameter->mayBeWritten)
            continue;
        for (std::size_t other = 0; other < arguments.size(); ++other)
            if (other != i && arguments[i].object &&
                arguments[other].object == arguments[i].object &&
                !kernel.parameter(other)->mayBeWritten)
                return Fault{
                    fmt::format("one image is both the input {} and the output {} of `{}`",
                                kernel.nameOf(other), kernel.nameOf(i), kernel.source().name),
                    "What it reads is then undefined. Write into a second image, and swap the two.",
                    parameter->name};
    }
    return std::nullopt;
}

MaybeFault faultOfKind(const std::optional<Region>& region, const HostMemory* memory, Kind kind)
{
    if (memory == nullptr || kind == Kind::Unmap ||
        memory->isImage == (region->space == Space::Image))
        return std::nullopt;
    return Fault{memory->isImage ? "it takes a buffer, and is given an image"
                                 : "it takes an image, and is given a buffer",
                 memory->isImage ? "Use the call for images." : "Use the call for buffers.",
                 {},
                 {{"it was made here", memory->made}}};
}

MaybeFault faultOfPixels(const Region& region, const HostMemory& image)
{
    Size3 sizes{1, 1, 1};
    std::ranges::reverse_copy(image.shape, sizes.begin());
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (region.origin.at(axis) > sizes.at(axis) ||
            region.size.at(axis) > sizes.at(axis) - region.origin.at(axis))
            return Fault{fmt::format("the region is {} pixels from {}, and the image has {}",
                                     idText(region.size, 3), idText(region.origin, 3),
                                     idText(sizes, 3)),
                         "Keep it inside the image. Both count pixels, and not bytes."};
    return std::nullopt;
}

MaybeFault faultOfRegion(const std::optional<Region>& region, const HostMemory* memory,
                         std::string_view side)
{
    if (!region)
        return std::nullopt;
    if (region->memory == nullptr)
        return Fault{region->space == Space::Host ? "the host's pointer is null"
                                                  : fmt::format("the {}handle is null", side),
                     "Allocate the memory first."};
    if (!region->hasSizes)
        return Fault{"its origin or its region is null", "Pass three numbers for each."};
    if (region->count() == 0)
        return Fault{region->size[0] == 0 && region->space != Space::Image
                         ? "its size is 0"
                         : fmt::format("its region is {}", idText(region->size, 3)),
                     "No size may be 0: an axis that is not used has the size 1."};
    if (memory != nullptr && memory->isImage)
        return faultOfPixels(*region, *memory);
    if (region->rowPitch < region->size[0] ||
        region->slicePitch < region->size[1] * region->rowPitch ||
        region->slicePitch % region->rowPitch != 0)
        return Fault{
            fmt::format("its pitches, {} and {}, do not suit {} rows of {} bytes", region->rowPitch,
                        region->slicePitch, region->size[1], region->size[0]),
            "A row's pitch is at least its bytes, and a slice's is a whole number of rows."};
    const Box box = region->box();
    if (memory == nullptr || box.end() <= memory->extent.run)
        return std::nullopt;
    return Fault{
        fmt::format("it asks for {} from byte {}, and the {}buffer has {}",
                    counted(static_cast<std::uint64_t>(box.end() - box.first), "byte"), box.first,
                    side, memory->extent.run),
        "Keep it inside the buffer. The offset and the size count bytes, and not elements.",
        {},
        {{"the buffer was made here", memory->made}}};
}

MaybeFault faultOfTransfer(const CheckedCommand& checked, int status)
{
    const Command& command = checked.command;
    if (command.kind == Kind::Unmap)
        return Fault{
            "the pointer is none that a map of this memory has given, or it has been unmapped",
            "Unmap each pointer once, exactly as it was given."};
    const bool copies = command.kind == Kind::Copy;
    const MaybeFault from =
        faultOfRegion(command.from, checked.from.get(), copies ? "source " : "");
    const MaybeFault to = faultOfRegion(command.to, checked.to.get(), copies ? "destination " : "");
    // The bytes for an image's pixels are only worked out from its region.
    if (from || to)
        return to && (!from || command.to->space == Space::Image) ? to : from;
    if (status == CL_MEM_COPY_OVERLAP)
        return Fault{fmt::format("the source, from {}, overlaps the destination, from {}",
                                 command.from->first(), command.to->first()),
                     "Copy through a second buffer."};
    if (status == CL_IMAGE_FORMAT_MISMATCH)
        return Fault{"the two images differ in format", "A copy converts nothing: use a kernel."};
    const std::size_t pattern = command.patternSize;
    if (command.kind == Kind::Fill && (!std::has_single_bit(pattern) || pattern > 128))
        return Fault{fmt::format("its pattern has {} bytes", pattern),
                     "Pass one of 1, 2, 4, ... or 128 bytes."};
    if (command.kind == Kind::Fill &&
        (command.to->first() % pattern != 0 || command.to->size[0] % pattern != 0))
        return Fault{fmt::format("its offset, {}, and its size, {}, are not both multiples of the "
                                 "pattern's {} bytes",
                                 command.to->first(), command.to->size[0], pattern),
                     "Count both in bytes, and not in elements."};
    if ((command.mapFlags & CL_MAP_WRITE_INVALIDATE_REGION) != 0 &&
        command.mapFlags != CL_MAP_WRITE_INVALIDATE_REGION)
        return Fault{"`CL_MAP_WRITE_INVALIDATE_REGION` excludes the other flags",
                     "Keep one of them."};
    return std::nullopt;
}

MaybeFault faultOfRange(const CheckedCommand& checked, const Device& device)
{
    const LaunchCall& launch = *checked.command.launch;
    const auto query = [&](cl_kernel kernel, auto... rest) {
        return driver.clGetKernelWorkGroupInfo(kernel, checked.queue->device, rest...);
    };
    const std::string& name = checked.kernel->source().name;
    KernelLimits limits = device.limits(checked.kernel->source().options);
    if (const auto most = infoOf<size_t>(query, launch.kernel, CL_KERNEL_WORK_GROUP_SIZE);
        most != 0)
        limits.kernelGroupSize = most;
    if (const auto required =
            infoOf<Size3>(query, launch.kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
        required[0] != 0)
        limits.requiredLocal = required;
    const NDRange range = launch.range();
    if (const auto problem = checkRange(range, limits)) {
        std::string cause = problem->message;
        cause[0] = static_cast<char>(std::tolower(cause[0]));
        const std::size_t colon = std::min(cause.rfind(": "), cause.size());
        std::string cure =
            colon < cause.size() ? cause.substr(colon + 2) + "." : "Choose other sizes.";
        cure[0] = static_cast<char>(std::toupper(cure[0]));
        return Fault{.cause = fmt::format("for `{}`, {}", name, cause.substr(0, colon)),
                     .cure = cure,
                     .isOverLimit =
                         range.local && volume(*range.local) >
                                            limits.kernelGroupSize.value_or(limits.deviceGroupSize),
                     .fixes = problem->fixes};
    }
    if (!range.local && limits.requiredLocal)
        return Fault{
            fmt::format("`{}` has a reqd_work_group_size, and the local size is null", name),
            fmt::format("Pass {}.", sizeText(*limits.requiredLocal, range.dimensions))};
    if (const auto used = infoOf<cl_ulong>(query, launch.kernel, CL_KERNEL_LOCAL_MEM_SIZE);
        used > device.localMemory)
        return Fault{.cause =
                         fmt::format("`{}` needs {} bytes of local memory, and the device has {}",
                                     name, used, device.localMemory),
                     .cure = "Use smaller groups or tiles.",
                     .isOverLimit = true};
    return std::nullopt;
}

MaybeFault faultOfLaunch(const CheckedCommand& checked, int status)
{
    const LaunchCall& launch = *checked.command.launch;
    if (checked.kernel == nullptr)
        return launch.kernel == nullptr
                   ? MaybeFault({"the kernel is null", "Make it with `clCreateKernel`."})
                   : std::nullopt;
    if (launch.dimensions < 1 || launch.dimensions > 3)
        return Fault{fmt::format("`work_dim` is {}", launch.dimensions),
                     "Pass the number of axes: 1, 2 or 3."};
    if (launch.global == nullptr && !launch.isTask)
        return Fault{"the global size is null",
                     "The offset comes first, then the global size, and then the local size."};
    if (status == CL_INVALID_PROGRAM_EXECUTABLE)
        return Fault{"the kernel's program has not been built for the queue's device",
                     "Name that device in `clBuildProgram`."};
    if (MaybeFault fault = faultOfRange(checked, describeDevice(checked.queue->device)))
        return fault;
    const auto most = infoOf<cl_ulong>(driver.clGetDeviceInfo, checked.queue->device,
                                       CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    for (std::size_t i = 0; i < checked.kernel->arguments.size(); ++i)
        if (const Parameter* parameter = checked.kernel->parameter(i);
            parameter != nullptr && parameter->kind == Parameter::Kind::Constant &&
            checked.kernel->arguments[i].fact > most)
            return Fault{
                .cause = fmt::format("`{}` has {} bytes, and `__constant` memory has room for {}",
                                     parameter->name, checked.kernel->arguments[i].fact, most),
                .cure = "Make it `__global const`.",
                .parameter = parameter->name,
                .isOverLimit = true};
    return std::nullopt;
}

} // namespace

MaybeFault quietFaultOf(const CheckedCommand& checked)
{
    for (const HostObject* object : std::initializer_list<const HostObject*>{
             checked.kernel, checked.from.get(), checked.to.get()})
        if (MaybeFault fault = faultOfContext(object, checked))
            return fault;
    for (const auto& event : checked.waits)
        if (MaybeFault fault = faultOfContext(event.get(), checked))
            return fault;
    if (checked.kernel != nullptr)
        return faultOfArguments(*checked.kernel);
    const Command& command = checked.command;
    if (MaybeFault fault = faultOfKind(command.from, checked.from.get(), command.kind))
        return fault;
    if (MaybeFault fault = faultOfKind(command.to, checked.to.get(), command.kind))
        return fault;
    if (command.kind != Kind::Read && command.kind != Kind::Write && command.kind != Kind::Map)
        return std::nullopt;
    if (MaybeFault fault = faultOfHostAccess(checked.to.get(), true))
        return fault;
    return faultOfHostAccess(
        (command.mapFlags & CL_MAP_READ) != 0 && checked.to ? checked.to.get() : checked.from.get(),
        false);
}

Fault faultOf(const CheckedCommand& checked, int status)
{
    const Command& command = checked.command;
    if (checked.queue == nullptr)
        return command.queue == nullptr ? Fault{"the queue is null", "Make it first."}
                                        : plainFault(status);
    if (!command.waits.isValid())
        return {command.waits.count() == 0
                    ? "its wait list is given, and the count of its events is 0"
                    : "its wait list is null, and the count of its events is not 0",
                "With nothing to wait for, pass 0 and a null pointer."};
    if (std::ranges::count(command.waits.given(), nullptr) > 0)
        return {"its wait list holds a null event",
                "Leave out the events that no command has given yet."};
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return {.cause = "a command that it waits for has failed",
                .cure = "Look at the status of each event.",
                .isOverLimit = true};
    MaybeFault fault = command.kind == Kind::Launch ? faultOfLaunch(checked, status)
                                                    : faultOfTransfer(checked, status);
    checked.forEachTouching([&](const Touching& touching) {
        if (!fault && touching.memory != nullptr)
            fault = lateFaultOf(*touching.memory);
    });
    return fault.value_or(plainFault(status));
}

} // namespace clyde::layer
