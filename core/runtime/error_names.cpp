#include "runtime/error_names.h"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace clyde::runtime {
namespace {

struct ErrorName {
    int code;
    std::string_view name;
    std::string_view cause;
};

constexpr auto errorNames = std::to_array<ErrorName>({
    {-1, "CL_DEVICE_NOT_FOUND", "the platform has no device of that type"},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "another program holds the device, or it is switched off"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "this driver cannot build kernels from source"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "the device is out of memory; use smaller buffers"},
    {-5, "CL_OUT_OF_RESOURCES",
     "the work-group needs too many registers or too much local memory, or the kernel made a bad "
     "memory access"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the driver ran out of host memory; use smaller buffers"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE", "the driver kept no times for the command"},
    {-8, "CL_MEM_COPY_OVERLAP", "the source and the destination of a copy overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "two images differ in format"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "the device lacks this channel order or type; try `as rgba float`"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the source has errors; see the build log"},
    {-12, "CL_MAP_FAILURE", "the buffer could not be mapped; the host may be out of memory"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "a sub-buffer starts at an offset that the device cannot use"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "a command failed on the device, most often by a bad memory access"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "the source has errors; see the build log"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "this driver cannot link programs"},
    {-17, "CL_LINK_PROGRAM_FAILURE", "a function is declared but never defined"},
    {-18, "CL_DEVICE_PARTITION_FAILED", "the device cannot be split further"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "the program was built without -cl-kernel-arg-info"},
    {-30, "CL_INVALID_VALUE", "a size or a flag is outside what the driver takes"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the driver does not know that type of device"},
    {-32, "CL_INVALID_PLATFORM", "the driver is broken or was changed; install it again"},
    {-33, "CL_INVALID_DEVICE", "the device has gone, or belongs to another driver"},
    {-34, "CL_INVALID_CONTEXT", "the driver lost its context, often after a fault"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "the device cannot time its commands"},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "the queue died, most often because the kernel made a bad memory access"},
    {-37, "CL_INVALID_HOST_PTR", "a host pointer does not match its flags"},
    {-38, "CL_INVALID_MEM_OBJECT",
     "an argument is a buffer where an image is needed, or the reverse"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "that channel order does not go with that channel type"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    {-41, "CL_INVALID_SAMPLER", "an argument is not a valid sampler"},
    {-42, "CL_INVALID_BINARY",
     "the driver could not finish the compiled program; see the build log"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "the driver does not know one of the compiler options"},
    {-44, "CL_INVALID_PROGRAM", "the driver lost the program"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "the program was not built for this device"},
    {-46, "CL_INVALID_KERNEL_NAME",
     "the driver sees no kernel of that name; look for an #if around it"},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "the kernel differs between devices"},
    {-48, "CL_INVALID_KERNEL", "the driver lost the kernel"},
    {-49, "CL_INVALID_ARG_INDEX",
     "the driver sees fewer parameters than Clang; look for an #if among them"},
    {-50, "CL_INVALID_ARG_VALUE", "an argument does not suit its parameter"},
    {-51, "CL_INVALID_ARG_SIZE",
     "an argument's size differs from that of its parameter on the device"},
    {-52, "CL_INVALID_KERNEL_ARGS",
     "the driver sees more parameters than Clang; look for an #if among them"},
    {-53, "CL_INVALID_WORK_DIMENSION", "the device has fewer dimensions than the launch"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the local size must divide the global size, and fit the kernel's and the device's limits"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", "the local size is too large in one dimension"},
    {-56, "CL_INVALID_GLOBAL_OFFSET", "the offset and the global size pass the largest id"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "a command waits for an event that does not exist"},
    {-58, "CL_INVALID_EVENT", "the driver lost an event, often after a fault"},
    {-59, "CL_INVALID_OPERATION", "the device lacks a feature that this needs, such as images"},
    {-60, "CL_INVALID_GL_OBJECT", "an OpenGL object cannot be shared"},
    {-61, "CL_INVALID_BUFFER_SIZE", "a buffer is empty, or larger than the device allows"},
    {-62, "CL_INVALID_MIP_LEVEL", "the image has no such mipmap level"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "the global size is 0, or larger than the device allows"},
    {-64, "CL_INVALID_PROPERTY", "the driver does not know a property"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's sizes do not suit its type"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "the driver does not know one of the compiler options"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "the driver does not know one of the linker options"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT", "the device has too few compute units to split so"},
    {-69, "CL_INVALID_PIPE_SIZE", "a pipe is empty, or larger than the device allows"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "an argument is not a queue on the device"},
    {-71, "CL_INVALID_SPEC_ID", "the program has no such specialisation constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than its parameter allows"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed"},
    {-9999, "NVIDIA's illegal access", "the kernel made a bad memory access"},
});

} // namespace

std::string describeError(int code)
{
    const auto* const found = std::ranges::find(errorNames, code, &ErrorName::code);
    if (found == errorNames.end())
        return fmt::format("the vendor's own error {}: its driver's manual gives the cause", code);
    return fmt::format("{}: {}", found->name, found->cause);
}

std::string errorName(int code)
{
    const auto* const found = std::ranges::find(errorNames, code, &ErrorName::code);
    return found == errorNames.end() ? fmt::format("error {}", code) : std::string(found->name);
}

} // namespace clyde::runtime
