#include "unset_marks.h"

#include "connection.h"

namespace clyde::layer {
namespace {

/// Guards what `KnownMemory` keeps for this file.
std::mutex marksMutex;

using Triple = std::array<std::size_t, 3>;

/// Rows and slices of marks, as `clEnqueueCopyBufferRect` takes them.
struct Region {
    std::shared_ptr<KnownMemory> memory;
    Triple origin{};
    Triple size{};
    std::size_t rowPitch = 0;
    std::size_t slicePitch = 0;

    std::size_t count() const { return size[0] * size[1] * size[2]; }
    std::size_t first() const { return origin[0] + origin[1] * rowPitch + origin[2] * slicePitch; }
    bool isOneRun() const
    {
        return (size[1] == 1 || size[0] == rowPitch) &&
               (size[2] == 1 || size[0] * size[1] == slicePitch);
    }
};

/// With no memory if the call is one that the driver will refuse.
Region rectangleOf(cl_mem handle, const size_t* origin, const size_t* size, size_t rowPitch,
                   size_t slicePitch)
{
    Region region{knownMemory(handle)};
    if (!region.memory || origin == nullptr || size == nullptr)
        return {};
    std::copy_n(origin, 3, region.origin.begin());
    std::copy_n(size, 3, region.size.begin());
    region.origin[0] += region.memory->layout.offset;
    region.rowPitch = rowPitch != 0 ? rowPitch : size[0];
    region.slicePitch = slicePitch != 0 ? slicePitch : size[1] * region.rowPitch;
    return region.count() > 0 && region.count() <= region.memory->extent() ? region : Region();
}

Region bytesOf(cl_mem handle, size_t offset, size_t size)
{
    return rectangleOf(handle, Triple{offset, 0, 0}.data(), Triple{size, 1, 1}.data(), 0, 0);
}

Region pixelsOf(cl_mem handle, const size_t* origin, const size_t* size)
{
    const auto image = knownMemory(handle);
    if (!image || image->layout.imageShape.empty())
        return {};
    const Shape& shape = image->layout.imageShape;
    return rectangleOf(handle, origin, size, shape.back(),
                       shape.back() * (shape.size() > 1 ? shape[shape.size() - 2] : 1));
}

/// The bytes that these pixels take in a buffer.
Region bytesFor(const Region& pixels, cl_mem buffer, size_t offset)
{
    return pixels.memory
               ? bytesOf(buffer, offset,
                         pixels.count() * (pixels.memory->layout.size / pixels.memory->extent()))
               : Region();
}

Memory filledMarks(cl_context context, std::size_t count, bool areUnset)
{
    std::vector<std::uint8_t> marks(count + 1, areUnset ? protocol::lastBufferMark : 0);
    return own(
        driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, marks.size(), marks.data(), nullptr));
}

/// Of the whole buffer. Null if it is not followed, or if it is wholly set and `makesSetOnes` is
/// false.
Memory wholeMarksOf(KnownMemory& memory, bool makesSetOnes)
{
    KnownMemory& root = memory.root();
    const std::lock_guard lock(marksMutex);
    if (root.marks || root.isUnfollowed || (!root.isWhollyUnset && !makesSetOnes))
        return root.marks;
    root.marks = filledMarks(root.context, root.extent(), std::exchange(root.isWhollyUnset, false));
    if (root.isUnfollowed = !root.marks; root.isUnfollowed)
        leaveOut("", "the device has no room for its marks", "whether a buffer has been set");
    return root.marks;
}

Event copyMarks(cl_command_queue queue, cl_mem fromMarks, const Region& from, cl_mem toMarks,
                const Region& to, const WaitList& waits)
{
    cl_event event = nullptr;
    const cl_int status =
        from.isOneRun() && to.isOneRun()
            ? driver.clEnqueueCopyBuffer(queue, fromMarks, toMarks, from.first(), to.first(),
                                         to.count(), waits.count(), waits.events(), &event)
            : driver.clEnqueueCopyBufferRect(queue, fromMarks, toMarks, from.origin.data(),
                                             to.origin.data(), to.size.data(), from.rowPitch,
                                             from.slicePitch, to.rowPitch, to.slicePitch,
                                             waits.count(), waits.events(), &event);
    if (status != CL_SUCCESS)
        stopFollowing(*to.memory);
    return own(event);
}

Event markSet(cl_command_queue queue, const Region& region, const WaitList& waits)
{
    if (!region.memory)
        return nullptr;
    KnownMemory& root = region.memory->root();
    if (const std::lock_guard lock(marksMutex); region.count() == root.extent())
        root.isWhollyUnset = false;
    const Memory marks = wholeMarksOf(root, false);
    if (!marks)
        return nullptr;
    if (!region.isOneRun())
        return copyMarks(
            queue, filledMarks(root.context, region.count(), false).get(),
            {nullptr, {}, region.size, region.size[0], region.size[0] * region.size[1]},
            marks.get(), region, waits);
    const cl_uchar zero = 0;
    cl_event event = nullptr;
    if (driver.clEnqueueFillBuffer(queue, marks.get(), &zero, 1, region.first(), region.count(),
                                   waits.count(), waits.events(), &event) != CL_SUCCESS)
        stopFollowing(root);
    return own(event);
}

Event markCopied(cl_command_queue queue, const Region& from, const Region& to,
                 const WaitList& waits)
{
    const Memory fromMarks = from.memory && to.memory ? wholeMarksOf(*from.memory, false) : nullptr;
    const Memory toMarks = fromMarks ? wholeMarksOf(*to.memory, true) : nullptr;
    return toMarks ? copyMarks(queue, fromMarks.get(), from, toMarks.get(), to, waits)
                   : markSet(queue, to, waits);
}

/// `mark` gets the call's arguments, and its wait list, which starts at the argument `firstWait`.
template <auto Entry, std::size_t firstWait, typename Mark>
void precede(cl_icd_dispatch& table, Mark /*mark*/)
{
    table.*Entry = [](auto... all) {
        std::tuple arguments(all...);
        auto& count = std::get<firstWait>(arguments);
        auto& events = std::get<firstWait + 1>(arguments);
        WaitList waits(count, events);
        if (waits.isValid())
            waits.add(Mark()(waits, all...));
        count = waits.count();
        events = waits.events();
        return std::apply(driver.*Entry, arguments);
    };
}

bool mapsForWriting(cl_map_flags flags)
{
    return flags != CL_MAP_READ;
}

void followBuffers(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    precede<&Table::clEnqueueWriteBuffer, 6>(
        table, [](auto& waits, auto queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                  auto...) { return markSet(queue, bytesOf(buffer, offset, size), waits); });
    precede<&Table::clEnqueueFillBuffer, 6>(
        table, [](auto& waits, auto queue, cl_mem buffer, auto, auto, size_t offset, size_t size,
                  auto...) { return markSet(queue, bytesOf(buffer, offset, size), waits); });
    precede<&Table::clEnqueueMapBuffer, 6>(table, [](auto& waits, auto queue, cl_mem buffer,
                                                     cl_bool, cl_map_flags flags, size_t offset,
                                                     size_t size, auto...) {
        return mapsForWriting(flags) ? markSet(queue, bytesOf(buffer, offset, size), waits)
                                     : nullptr;
    });
    precede<&Table::clEnqueueWriteBufferRect, 11>(
        table, [](auto& waits, auto queue, cl_mem buffer, cl_bool, auto origin, auto, auto size,
                  size_t rowPitch, size_t slicePitch, auto...) {
            return markSet(queue, rectangleOf(buffer, origin, size, rowPitch, slicePitch), waits);
        });
    precede<&Table::clEnqueueCopyBuffer, 6>(table, [](auto& waits, auto queue, cl_mem from,
                                                      cl_mem to, size_t fromOffset, size_t toOffset,
                                                      size_t size, auto...) {
        return markCopied(queue, bytesOf(from, fromOffset, size), bytesOf(to, toOffset, size),
                          waits);
    });
    precede<&Table::clEnqueueCopyBufferRect, 10>(
        table,
        [](auto& waits, auto queue, cl_mem from, cl_mem to, auto fromOrigin, auto toOrigin,
           auto size, size_t fromRow, size_t fromSlice, size_t toRow, size_t toSlice, auto...) {
            return markCopied(queue, rectangleOf(from, fromOrigin, size, fromRow, fromSlice),
                              rectangleOf(to, toOrigin, size, toRow, toSlice), waits);
        });
    precede<&Table::clEnqueueNativeKernel, 7>(
        table, [](auto&, auto, auto, auto, auto, cl_uint count, const cl_mem* buffers, auto...) {
            for (cl_uint i = 0; i < count && buffers != nullptr; ++i)
                if (const auto memory = knownMemory(buffers[i]))
                    stopFollowing(*memory);
            return Event();
        });
}

/// What is copied between an image and a buffer counts as set, since their marks differ in size.
void followImages(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    const auto writes = [](auto& waits, auto queue, cl_mem image, auto, auto origin, auto size,
                           auto...) {
        return markSet(queue, pixelsOf(image, origin, size), waits);
    };
    precede<&Table::clEnqueueWriteImage, 8>(table, writes);
    precede<&Table::clEnqueueFillImage, 5>(table, writes);
    precede<&Table::clEnqueueMapImage, 8>(table, [](auto& waits, auto queue, cl_mem image, cl_bool,
                                                    cl_map_flags flags, auto origin, auto size,
                                                    auto...) {
        return mapsForWriting(flags) ? markSet(queue, pixelsOf(image, origin, size), waits)
                                     : nullptr;
    });
    precede<&Table::clEnqueueCopyImage, 6>(table, [](auto& waits, auto queue, cl_mem from,
                                                     cl_mem to, auto fromOrigin, auto toOrigin,
                                                     auto size, auto...) {
        return markCopied(queue, pixelsOf(from, fromOrigin, size), pixelsOf(to, toOrigin, size),
                          waits);
    });
    precede<&Table::clEnqueueCopyBufferToImage, 6>(
        table, [](auto& waits, auto queue, cl_mem, cl_mem image, size_t, auto origin, auto size,
                  auto...) { return markSet(queue, pixelsOf(image, origin, size), waits); });
    precede<&Table::clEnqueueCopyImageToBuffer, 6>(table, [](auto& waits, auto queue, cl_mem image,
                                                             cl_mem buffer, auto origin, auto size,
                                                             size_t offset, auto...) {
        return markSet(queue, bytesFor(pixelsOf(image, origin, size), buffer, offset), waits);
    });
}

} // namespace

void followHostWrites(cl_icd_dispatch& table)
{
    followBuffers(table);
    followImages(table);
}

bool mayBeUnset(KnownMemory& memory)
{
    const std::lock_guard lock(marksMutex);
    return memory.root().isWhollyUnset || memory.root().marks;
}

Memory marksOf(KnownMemory* memory, std::uint64_t count, const TwinDevice& device)
{
    Memory marks = memory != nullptr ? wholeMarksOf(*memory, true) : nullptr;
    if (!marks)
        return device.allocate(count + 1, std::vector<std::uint8_t>(count + 1).data());
    if (memory->layout.offset == 0)
        return marks;
    const cl_buffer_region part{memory->layout.offset, count};
    cl_int status = CL_SUCCESS;
    marks =
        own(driver.clCreateSubBuffer(marks.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status));
    require(status, "the marks of a sub-buffer");
    return marks;
}

Event markAllSet(cl_command_queue queue, cl_mem memory, const WaitList& waits)
{
    const auto known = knownMemory(memory);
    return known ? markSet(queue, bytesOf(memory, 0, known->extent()), waits) : nullptr;
}

void stopFollowing(KnownMemory& memory)
{
    Memory dropped;
    const std::lock_guard lock(marksMutex);
    KnownMemory& root = memory.root();
    root.isUnfollowed = true;
    root.isWhollyUnset = false;
    dropped.swap(root.marks);
}

} // namespace clyde::layer
