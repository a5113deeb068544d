#include "host/creation_faults.h"

#include "model/text.h"

#include <bit>
#include <fmt/core.h>

namespace clyde::layer {
namespace {

constexpr cl_mem_flags kernelAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags hostAccess =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags takesHost = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

std::string flagsText(cl_mem_flags flags)
{
    constexpr std::array<std::pair<cl_mem_flags, const char*>, 9> all{
        {{CL_MEM_READ_WRITE, "READ_WRITE"},
         {CL_MEM_WRITE_ONLY, "WRITE_ONLY"},
         {CL_MEM_READ_ONLY, "READ_ONLY"},
         {CL_MEM_USE_HOST_PTR, "USE_HOST_PTR"},
         {CL_MEM_ALLOC_HOST_PTR, "ALLOC_HOST_PTR"},
         {CL_MEM_COPY_HOST_PTR, "COPY_HOST_PTR"},
         {CL_MEM_HOST_WRITE_ONLY, "HOST_WRITE_ONLY"},
         {CL_MEM_HOST_READ_ONLY, "HOST_READ_ONLY"},
         {CL_MEM_HOST_NO_ACCESS, "HOST_NO_ACCESS"}}};
    std::vector<std::string> names;
    for (const auto& [flag, name] : all)
        if ((flags & flag) != 0)
            names.push_back(fmt::format("`CL_MEM_{}`", name));
    return listInWords(names, "and");
}

/// The most that any device of the context allows.
template <typename Value>
Value mostIn(cl_context context, cl_device_info limit)
{
    Value most = 0;
    for (cl_device_id device : devicesOf(context))
        most = std::max(most, infoOf<Value>(driver.clGetDeviceInfo, device, limit));
    return most;
}

Fault overLimit(std::string cause, std::string cure)
{
    return {.cause = std::move(cause), .cure = std::move(cure), .isOverLimit = true};
}

MaybeFault faultOfFlags(cl_mem_flags flags, const void* host)
{
    for (const cl_mem_flags group : {kernelAccess, hostAccess, takesHost,
                                     cl_mem_flags{CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR}})
        if (std::popcount(flags & group) > 1)
            return Fault{flagsText(flags & group) + " exclude each other", "Keep one of them."};
    if (host == nullptr && (flags & takesHost) != 0)
        return Fault{
            fmt::format("`flags` has {}, and `host_ptr` is null", flagsText(flags & takesHost)),
            "Pass the data, or leave that flag out."};
    if (host != nullptr && (flags & takesHost) == 0)
        return Fault{"`host_ptr` is given, and `flags` does not say what to do with it",
                     "Add `CL_MEM_COPY_HOST_PTR`, or pass a null pointer."};
    return std::nullopt;
}

MaybeFault faultOfImageSize(cl_context context, const cl_image_desc& shape)
{
    const cl_mem_object_type type = shape.image_type;
    const bool is3d = type == CL_MEM_OBJECT_IMAGE3D;
    const bool isArray = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool hasRows =
        is3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const cl_device_info widest = type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                      ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                      : CL_DEVICE_IMAGE2D_MAX_WIDTH;
    struct Axis {
        bool counts;
        const char* name;
        std::size_t size;
        cl_device_info limit;
    };
    const auto choose = [&](cl_device_info of3d, cl_device_info other) {
        return is3d ? of3d : other;
    };
    for (const Axis& axis :
         {Axis{true, "width", shape.image_width, choose(CL_DEVICE_IMAGE3D_MAX_WIDTH, widest)},
          Axis{hasRows, "height", shape.image_height,
               choose(CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE2D_MAX_HEIGHT)},
          Axis{is3d, "depth", shape.image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH},
          Axis{isArray, "array_size", shape.image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}}) {
        if (axis.counts && axis.size == 0)
            return Fault{fmt::format("`image_{}` is 0", axis.name), "Give it 1 or more."};
        if (const auto most = mostIn<std::size_t>(context, axis.limit);
            axis.counts && axis.size > most)
            return overLimit(fmt::format("`image_{}` is {}, and the device allows {}", axis.name,
                                         axis.size, most),
                             "Cut the image into tiles, or use a buffer.");
    }
    return std::nullopt;
}

MaybeFault faultOfFormat(cl_context context, cl_mem_flags flags, const cl_image_format& format,
                         const cl_image_desc& shape)
{
    std::vector<cl_image_format> formats(1024);
    cl_uint count = 0;
    driver.clGetSupportedImageFormats(context, flags & kernelAccess, shape.image_type, 1024,
                                      formats.data(), &count);
    formats.resize(std::min<std::size_t>(count, formats.size()));
    const auto nameIn = [](const auto& table, unsigned code) {
        const auto found =
            std::ranges::find_if(table, [&](const auto& row) { return row.code == code; });
        return found != table.end() ? std::string(found->name) : fmt::format("{:#x}", code);
    };
    std::vector<std::string> orders;
    for (const cl_image_format& known : formats)
        if (known.image_channel_data_type == format.image_channel_data_type)
            orders.push_back(nameIn(allChannelOrders(), known.image_channel_order));
    const std::string order = nameIn(allChannelOrders(), format.image_channel_order);
    const std::string type = nameIn(allChannelTypes(), format.image_channel_data_type);
    if (std::ranges::count(orders, order) > 0)
        return std::nullopt;
    std::erase_if(orders, [](const std::string& name) { return name.starts_with("0x"); });
    return overLimit(fmt::format("the device has no image format with the order {} and the type {}",
                                 order, type),
                     orders.empty() ? "Choose one that `clGetSupportedImageFormats` lists."
                                    : fmt::format("With that type, it has the orders {}.",
                                                  listInWords(orders, "and")));
}

std::string firstErrorIn(cl_program program)
{
    auto* context = infoOf<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    std::string first;
    for (cl_device_id device : devicesOf(context)) {
        const auto query = [&](cl_program of, auto... rest) {
            return driver.clGetProgramBuildInfo(of, device, rest...);
        };
        for (const std::string& line :
             split(textInfoOf(query, program, CL_PROGRAM_BUILD_LOG), '\n')) {
            if (contains(lowercase(line), "error"))
                return line;
            first = first.empty() ? line : first;
        }
    }
    return first;
}

/// Drivers name a temporary file of their own.
std::string withoutFile(const std::string& line)
{
    const std::vector<std::string> parts = split(line, ':');
    const auto isNumber = [](const std::string& part) {
        return !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
    };
    auto number = std::ranges::find_if(parts, isNumber);
    if (parts.end() - number >= 3 && isNumber(number[1]) && isNumber(number[2]))
        ++number;
    if (parts.end() - number < 3)
        return line;
    const std::string text(trim(join({number + 2, parts.end()}, ":")));
    return fmt::format("line {}: {}", *number, text.starts_with("error: ") ? text.substr(7) : text);
}

} // namespace

MaybeFault faultOfBuffer(cl_context context, cl_mem_flags flags, std::size_t size, const void* host)
{
    if (MaybeFault fault = faultOfFlags(flags, host))
        return fault;
    if (size == 0)
        return overLimit("`size` is 0", "A buffer has at least one byte.");
    if (const auto most = mostIn<cl_ulong>(context, CL_DEVICE_MAX_MEM_ALLOC_SIZE); size > most)
        return overLimit(
            fmt::format("`size` is {} bytes, and the largest buffer of the device has {} ({})",
                        groupedDigits(size), groupedDigits(most), sizeInWords(most)),
            "Split the data. If the size is not meant, look for a negative or "
            "overflowed count.");
    return std::nullopt;
}

MaybeFault faultOfSubBuffer(cl_mem buffer, cl_mem_flags flags, const cl_buffer_region* region)
{
    const auto object = findObject(buffer);
    if (!object || object->kind != ObjectKind::Memory)
        return std::nullopt;
    const auto& whole = static_cast<const HostMemory&>(*object);
    const auto size = static_cast<std::size_t>(whole.extent.run);
    if (whole.parent || whole.isImage)
        return Fault{
            fmt::format("`buffer` is {}", whole.isImage ? "an image" : "a sub-buffer itself"),
            "Make it from the whole buffer, with the sum of the origins."};
    if (const cl_mem_flags barred = flags & (takesHost | CL_MEM_ALLOC_HOST_PTR); barred != 0)
        return Fault{"a sub-buffer cannot have " + flagsText(barred),
                     "It takes that from its buffer."};
    if (region == nullptr || region->size == 0)
        return Fault{region == nullptr ? "its region is null" : "its region has the size 0",
                     "Pass a `cl_buffer_region` with an origin and a size in bytes."};
    if (region->origin > size || region->size > size - region->origin)
        return Fault{fmt::format("its region is {} bytes from byte {}, and the buffer has {}",
                                 region->size, region->origin, size),
                     "Keep it inside the buffer. Both numbers count bytes."};
    if (const auto step = mostIn<cl_uint>(whole.context, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
        step != 0 && region->origin % step != 0)
        return Fault{fmt::format("its origin is byte {}, and the device needs a multiple of {}",
                                 region->origin, step),
                     "Align the origin, or pass the whole buffer and an offset to the kernel."};
    for (const cl_mem_flags group : {kernelAccess & ~cl_mem_flags{CL_MEM_READ_WRITE}, hostAccess})
        if (const cl_mem_flags asked = flags & (group == hostAccess ? group : kernelAccess);
            asked != 0 && (whole.flags & group & ~asked) != 0)
            return Fault{fmt::format("it asks for {}, and its buffer has {}", flagsText(asked),
                                     flagsText(whole.flags & group)),
                         "A sub-buffer can allow no more than its buffer. Pass 0 for the flags."};
    return faultOfFlags(flags, nullptr);
}

MaybeFault faultOfImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                        const cl_image_desc* shape, const void* host)
{
    if (mostIn<cl_bool>(context, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
        return overLimit("the device has no images", "Use a buffer.");
    if (format == nullptr || shape == nullptr)
        return Fault{format == nullptr ? "`image_format` is null" : "`image_desc` is null",
                     "Pass one."};
    if (shape->image_type < CL_MEM_OBJECT_IMAGE2D ||
        shape->image_type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return Fault{
            fmt::format("`image_type` is {:#x}, which is no type of image", shape->image_type),
            "Set it, for instance to `CL_MEM_OBJECT_IMAGE2D`."};
    for (const MaybeFault& fault : {faultOfFlags(flags, host), faultOfImageSize(context, *shape),
                                    faultOfFormat(context, flags, *format, *shape)})
        if (fault)
            return fault;
    if (shape->num_mip_levels != 0 || shape->num_samples != 0)
        return Fault{"`num_mip_levels` or `num_samples` is not 0",
                     "Clear the whole `cl_image_desc` before you fill it in."};
    if (shape->image_row_pitch == 0 && shape->image_slice_pitch == 0)
        return std::nullopt;
    return Fault{
        fmt::format("the pitches are {} and {} bytes, {}", shape->image_row_pitch,
                    shape->image_slice_pitch,
                    host == nullptr && shape->buffer == nullptr
                        ? "and there is no `host_ptr`"
                        : fmt::format("which does not suit rows of {} pixels", shape->image_width)),
        "Pass 0 for rows that lie close together. Otherwise a pitch is a whole number of "
        "pixels, and at least a row or a slice."};
}

MaybeFault lateFaultOf(const HostMemory& memory)
{
    const auto ask = [&](cl_image_info name) {
        return infoOf<size_t>(driver.clGetImageInfo, static_cast<cl_mem>(memory.handle), name);
    };
    MaybeFault fault;
    if (memory.isImage) {
        const auto format = infoOf<cl_image_format>(
            driver.clGetImageInfo, static_cast<cl_mem>(memory.handle), CL_IMAGE_FORMAT);
        const cl_image_desc shape{memory.type, ask(CL_IMAGE_WIDTH), ask(CL_IMAGE_HEIGHT),
                                  ask(CL_IMAGE_DEPTH), ask(CL_IMAGE_ARRAY_SIZE)};
        fault = faultOfImage(memory.context, memory.flags & kernelAccess, &format, &shape, nullptr);
    } else {
        fault =
            faultOfBuffer(memory.context, 0, static_cast<std::size_t>(memory.extent.run), nullptr);
    }
    if (fault) {
        fault->cause =
            fmt::format("its {} should not have been made: {}", memory.noun(), fault->cause);
        fault->notes = {{"it was made here", memory.made}};
    }
    return fault;
}

MaybeFault faultOfBuild(cl_program program, const char* options, int status)
{
    if (status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
        status == CL_INVALID_LINKER_OPTIONS)
        return Fault{fmt::format("the driver does not know one of the options `{}`",
                                 options != nullptr ? options : ""),
                     "Leave out those of other vendors, and put no space in a path."};
    if (status == CL_INVALID_OPERATION)
        return Fault{"the program has kernels already, or is being built",
                     "Release its kernels first, or make a new program."};
    const std::string error = program != nullptr ? firstErrorIn(program) : "";
    if (error.empty())
        return std::nullopt;
    return Fault{excerpt(withoutFile(error), 300),
                 "`clGetProgramBuildInfo` gives the whole log, and `clyde build` shows it on the "
                 "kernel's lines."};
}

MaybeFault faultOfKernel(cl_program program, const char* name, int status)
{
    if (status == CL_INVALID_PROGRAM_EXECUTABLE)
        return contains(lowercase(firstErrorIn(program)), "error")
                   ? faultOfBuild(program, nullptr, status)
                   : Fault{"its program has not been built", "Call `clBuildProgram` first."};
    if (status != CL_INVALID_KERNEL_NAME || name == nullptr)
        return std::nullopt;
    std::vector<std::string> names =
        split(textInfoOf(driver.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';');
    std::erase(names, "");
    return Fault{fmt::format("its program has no kernel `{}`", name),
                 names.empty() ? "It has none at all: mark the function `__kernel`."
                               : suggestName(name, names)};
}

} // namespace clyde::layer
