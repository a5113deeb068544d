#include "command.h"

#include "known_memory.h"

#include <tuple>

namespace clyde::layer {
namespace {

using Kind = Command::Kind;
using Space = Region::Space;
using Sizes = const size_t*;

CommandHandler handle = nullptr;
cl_int (*makeLaunch)(LaunchCall&) = nullptr;

Region rectangle(Space space, const void* memory, Sizes origin, Sizes size, size_t rowPitch,
                 size_t slicePitch)
{
    if (origin == nullptr || size == nullptr)
        return {.space = space, .memory = memory, .hasSizes = false};
    rowPitch = rowPitch != 0 ? rowPitch : size[0];
    return {space,
            memory,
            {origin[0], origin[1], origin[2]},
            {size[0], size[1], size[2]},
            rowPitch,
            slicePitch != 0 ? slicePitch : size[1] * rowPitch};
}

Region hostBytes(const void* start, size_t size)
{
    return {Space::Host, start, {}, {size, 1, 1}, size, size};
}

Region pixels(cl_mem image, Sizes origin, Sizes size)
{
    const auto known = knownMemory(image);
    if (!known || known->layout.imageShape.empty())
        return rectangle(Space::Image, image, origin, size, 0, 0);
    const Shape& shape = known->layout.imageShape;
    Region region = rectangle(Space::Image, image, origin, size, shape.back(),
                              shape.back() * (shape.size() > 1 ? shape[shape.size() - 2] : 1));
    region.unitBytes = known->layout.size / known->extent();
    return region;
}

/// Where these pixels lie in a buffer, or in the host's memory.
Region bytesFor(const Region& pixels, Space space, const void* memory, size_t offset,
                size_t rowPitch = 0, size_t slicePitch = 0)
{
    const std::array<size_t, 3> size{pixels.size[0] * pixels.unitBytes, pixels.size[1],
                                     pixels.size[2]};
    // The layers of an array of rows lie a slice apart.
    if (slicePitch != 0 && size[2] == 1 && rowPitch == 0)
        rowPitch = slicePitch;
    return rectangle(space, memory, std::array<size_t, 3>{offset, 0, 0}.data(), size.data(),
                     rowPitch, slicePitch);
}

Command transfer(Kind kind, cl_bool blocks, const Region& onDevice, const Region& inHost)
{
    const bool reads = kind == Kind::Read;
    return {kind, blocks != CL_FALSE, reads ? onDevice : inHost, reads ? inHost : onDevice};
}

Command mapping(cl_bool blocks, cl_map_flags flags, const Region& region)
{
    Command command{.kind = Kind::Map, .blocks = blocks != CL_FALSE, .mapFlags = flags};
    (flags == CL_MAP_READ ? command.from : command.to) = region;
    return command;
}

Command usingMemory(cl_uint count, const cl_mem* memories)
{
    return {.others = {memories, memories != nullptr ? count : 0}};
}

template <typename Wanted, typename... All>
constexpr std::size_t indexOf()
{
    constexpr std::array isIt{std::is_same_v<Wanted, All>...};
    return static_cast<std::size_t>(std::ranges::find(isIt, true) - isIt.begin());
}

template <typename Result, typename... All>
Result pass(Command command, Result (*next)(All...), All... all)
{
    constexpr std::size_t waits = indexOf<const cl_event*, All...>();
    constexpr bool hasWaits = waits < sizeof...(All);
    constexpr bool hasEvent = indexOf<cl_event*, All...>() < sizeof...(All);
    std::pair call(next, std::tuple(all...));
    auto& arguments = call.second;
    command.queue = std::get<0>(arguments);
    command.canHaveEvent = hasEvent;
    if constexpr (hasWaits)
        command.waits = {std::get<waits - 1>(arguments), std::get<waits>(arguments)};
    if constexpr (hasEvent)
        command.event = std::get<cl_event*>(arguments);
    command.enqueue = [&call](Command& now) {
        auto given = call.second;
        if constexpr (hasWaits)
            std::tie(std::get<waits - 1>(given), std::get<waits>(given)) =
                std::pair(now.waits.count(), now.waits.events());
        if constexpr (hasEvent)
            std::get<cl_event*>(given) = now.event;
        cl_int status = CL_SUCCESS;
        if constexpr (std::is_pointer_v<Result>) {
            std::get<cl_int*>(given) = &status;
            now.mapped = std::apply(call.first, given);
        } else {
            status = std::apply(call.first, given);
        }
        return status;
    };
    const cl_int status = handle(command);
    if constexpr (std::is_pointer_v<Result>) {
        if (cl_int* wanted = std::get<cl_int*>(arguments))
            *wanted = status;
        return command.mapped;
    } else {
        return status;
    }
}

/// `Describe` gets the call's arguments after the queue.
template <auto Entry, typename Describe>
void watch(cl_icd_dispatch& table, const char* name, Describe /*describe*/)
{
    static const auto next = table.*Entry;
    static const char* const calledAs = name;
    table.*Entry = [](cl_command_queue queue, auto... rest) {
        Command command = Describe()(rest...);
        command.name = calledAs;
        return pass(std::move(command), next, queue, rest...);
    };
}

#define WATCH(entry, ...) watch<&cl_icd_dispatch::entry>(table, #entry, __VA_ARGS__)

template <Kind kind>
constexpr auto ofBuffer =
    [](cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void* host, auto...) {
        return transfer(kind, blocks, Region::ofBytes(buffer, offset, size), hostBytes(host, size));
    };

template <Kind kind>
constexpr auto ofRectangle = [](cl_mem buffer, cl_bool blocks, Sizes origin, Sizes hostOrigin,
                                Sizes size, size_t row, size_t slice, size_t hostRow,
                                size_t hostSlice, const void* host, auto...) {
    return transfer(kind, blocks, rectangle(Space::Buffer, buffer, origin, size, row, slice),
                    rectangle(Space::Host, host, hostOrigin, size, hostRow, hostSlice));
};

template <Kind kind>
constexpr auto ofImage = [](cl_mem image, cl_bool blocks, Sizes origin, Sizes size, size_t row,
                            size_t slice, const void* host, auto...) {
    const Region region = pixels(image, origin, size);
    return transfer(kind, blocks, region, bytesFor(region, Space::Host, host, 0, row, slice));
};

void watchBuffers(cl_icd_dispatch& table)
{
    WATCH(clEnqueueReadBuffer, ofBuffer<Kind::Read>);
    WATCH(clEnqueueWriteBuffer, ofBuffer<Kind::Write>);
    WATCH(clEnqueueReadBufferRect, ofRectangle<Kind::Read>);
    WATCH(clEnqueueWriteBufferRect, ofRectangle<Kind::Write>);
    WATCH(clEnqueueCopyBuffer,
          [](cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset, size_t size, auto...) {
              return Command{Kind::Copy, false, Region::ofBytes(from, fromOffset, size),
                             Region::ofBytes(to, toOffset, size)};
          });
    WATCH(clEnqueueCopyBufferRect,
          [](cl_mem from, cl_mem to, Sizes fromOrigin, Sizes toOrigin, Sizes size, size_t fromRow,
             size_t fromSlice, size_t toRow, size_t toSlice, auto...) {
              return Command{Kind::Copy, false,
                             rectangle(Space::Buffer, from, fromOrigin, size, fromRow, fromSlice),
                             rectangle(Space::Buffer, to, toOrigin, size, toRow, toSlice)};
          });
    WATCH(clEnqueueFillBuffer, [](cl_mem buffer, const void* pattern, size_t patternSize,
                                  size_t offset, size_t size, auto...) {
        return Command{.kind = Kind::Fill,
                       .to = Region::ofBytes(buffer, offset, size),
                       .patternSize = pattern != nullptr ? patternSize : 0};
    });
    WATCH(clEnqueueMapBuffer,
          [](cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
             auto...) { return mapping(blocks, flags, Region::ofBytes(buffer, offset, size)); });
    WATCH(clEnqueueUnmapMemObject, [](cl_mem memory, void* mapped, auto...) {
        return Command{
            .kind = Kind::Unmap, .from = Region::ofBytes(memory, 0, 0), .mapped = mapped};
    });
}

void watchImages(cl_icd_dispatch& table)
{
    WATCH(clEnqueueReadImage, ofImage<Kind::Read>);
    WATCH(clEnqueueWriteImage, ofImage<Kind::Write>);
    WATCH(clEnqueueFillImage, [](cl_mem image, const void*, Sizes origin, Sizes size, auto...) {
        return Command{.kind = Kind::Fill, .to = pixels(image, origin, size)};
    });
    WATCH(clEnqueueCopyImage,
          [](cl_mem from, cl_mem to, Sizes fromOrigin, Sizes toOrigin, Sizes size, auto...) {
              return Command{Kind::Copy, false, pixels(from, fromOrigin, size),
                             pixels(to, toOrigin, size)};
          });
    WATCH(clEnqueueCopyImageToBuffer, [](cl_mem image, cl_mem buffer, Sizes origin, Sizes size,
                                         size_t offset, auto...) {
        const Region from = pixels(image, origin, size);
        return Command{Kind::Copy, false, from, bytesFor(from, Space::Buffer, buffer, offset)};
    });
    WATCH(clEnqueueCopyBufferToImage,
          [](cl_mem buffer, cl_mem image, size_t offset, Sizes origin, Sizes size, auto...) {
              const Region to = pixels(image, origin, size);
              return Command{Kind::Copy, false, bytesFor(to, Space::Buffer, buffer, offset), to};
          });
    WATCH(clEnqueueMapImage,
          [](cl_mem image, cl_bool blocks, cl_map_flags flags, Sizes origin, Sizes size, auto...) {
              return mapping(blocks, flags, pixels(image, origin, size));
          });
}

void watchSharedCommands(cl_icd_dispatch& table)
{
    WATCH(clEnqueueSVMMemcpy, [](cl_bool blocks, void* to, const void* from, size_t size, auto...) {
        const auto isShared = [](const void* pointer) {
            return sharedAllocationAt(reinterpret_cast<std::uintptr_t>(pointer)).has_value();
        };
        const Kind kind = !isShared(to) ? Kind::Read : (isShared(from) ? Kind::Copy : Kind::Write);
        return Command{kind, blocks != CL_FALSE, hostBytes(from, size), hostBytes(to, size)};
    });
    WATCH(clEnqueueSVMMemFill,
          [](void* start, const void*, size_t patternSize, size_t size, auto...) {
              return Command{
                  .kind = Kind::Fill, .to = hostBytes(start, size), .patternSize = patternSize};
          });
    WATCH(clEnqueueSVMMap, [](cl_bool blocks, cl_map_flags flags, void* start, size_t size,
                              auto...) { return mapping(blocks, flags, hostBytes(start, size)); });
    WATCH(clEnqueueSVMUnmap, [](void* start, auto...) {
        return Command{.kind = Kind::Unmap, .from = hostBytes(start, 0), .mapped = start};
    });
    WATCH(clEnqueueSVMFree, [](auto...) { return Command(); });
    WATCH(clEnqueueSVMMigrateMem, [](auto...) { return Command(); });
}

void watchOthers(cl_icd_dispatch& table)
{
    const auto marker = [](auto...) { return Command{.order = Command::Order::Marker}; };
    const auto barrier = [](auto...) { return Command{.order = Command::Order::Barrier}; };
    const auto plain = [](auto...) { return Command(); };
    WATCH(clEnqueueMarker, marker);
    WATCH(clEnqueueMarkerWithWaitList, marker);
    WATCH(clEnqueueBarrier, barrier);
    WATCH(clEnqueueBarrierWithWaitList, barrier);
    WATCH(clEnqueueWaitForEvents, barrier);
    WATCH(clEnqueueMigrateMemObjects, plain);
    WATCH(clEnqueueAcquireGLObjects, plain);
    WATCH(clEnqueueReleaseGLObjects, plain);
    WATCH(clEnqueueAcquireEGLObjectsKHR, plain);
    WATCH(clEnqueueReleaseEGLObjectsKHR, plain);
    WATCH(clEnqueueNativeKernel, [](auto, auto, auto, cl_uint count, const cl_mem* buffers,
                                    auto...) { return usingMemory(count, buffers); });
}

cl_int passLaunch(const char* name, LaunchCall call)
{
    Command command;
    command.kind = Kind::Launch;
    command.launch = &call;
    command.name = name;
    command.queue = call.queue;
    command.waits = call.waits;
    command.event = call.event;
    command.enqueue = [](Command& now) {
        now.launch->event = now.event;
        return makeLaunch(*now.launch);
    };
    return handle(command);
}

} // namespace

Region Region::ofBytes(cl_mem buffer, std::size_t offset, std::size_t size)
{
    return {Space::Buffer, buffer, {offset, 0, 0}, {size, 1, 1}, size, size};
}

Box Region::box() const
{
    const auto number = [](std::uint64_t value) {
        return static_cast<std::int64_t>(std::min(value, std::uint64_t{1} << 60U));
    };
    const std::int64_t start =
        number(first() + (space == Space::Host ? reinterpret_cast<std::uintptr_t>(memory) : 0));
    if (size[1] == 1 && size[2] == 1)
        return {start, number(size[0])};
    return Box::of(start, number(size[0]),
                   {{number(rowPitch), number(size[1])}, {number(slicePitch), number(size[2])}});
}

void watchCommands(cl_icd_dispatch& table, CommandHandler handler, cl_int (*launch)(LaunchCall&))
{
    handle = handler;
    makeLaunch = launch;
    watchBuffers(table);
    watchImages(table);
    watchSharedCommands(table);
    watchOthers(table);
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      Sizes offset, Sizes global, Sizes local, cl_uint waitCount,
                                      const cl_event* waits, cl_event* event) {
        return passLaunch(
            "clEnqueueNDRangeKernel",
            {queue, kernel, dimensions, offset, global, local, false, {waitCount, waits}, event});
    };
    table.clEnqueueTask = [](cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                             const cl_event* waits, cl_event* event) {
        return passLaunch("clEnqueueTask", {.queue = queue,
                                            .kernel = kernel,
                                            .isTask = true,
                                            .waits = {waitCount, waits},
                                            .event = event});
    };
}

} // namespace clyde::layer
