#include "unset_marks.h"

#include "connection.h"

namespace clyde::layer {
namespace {

/// Guards what `KnownMemory` keeps for this file.
std::mutex marksMutex;

/// The marks of a region, as `clEnqueueCopyBufferRect` takes them.
struct Marks : Region {
    /// Null if there are none, or if the call is one that the driver will refuse.
    std::shared_ptr<KnownMemory> known;

    bool isOneRun() const { return box().steps.empty(); }
};

Marks marksIn(const std::optional<Region>& region)
{
    if (!region || region->space == Region::Space::Host)
        return {};
    Marks marks{*region, knownMemory(region->handle())};
    if (!marks.known || marks.count() == 0 || marks.count() > marks.known->extent())
        return {};
    marks.origin[0] += marks.known->layout.offset;
    return marks;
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

Event copyMarks(cl_command_queue queue, cl_mem fromMarks, const Marks& from, cl_mem toMarks,
                const Marks& to, const WaitList& waits)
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
        stopFollowing(*to.known);
    return own(event);
}

Event markSet(cl_command_queue queue, const Marks& region, const WaitList& waits)
{
    if (!region.known)
        return nullptr;
    KnownMemory& root = region.known->root();
    if (const std::lock_guard lock(marksMutex); region.count() == root.extent())
        root.isWhollyUnset = false;
    const Memory marks = wholeMarksOf(root, false);
    if (!marks)
        return nullptr;
    if (!region.isOneRun())
        return copyMarks(queue, filledMarks(root.context, region.count(), false).get(),
                         {{.size = region.size,
                           .rowPitch = region.size[0],
                           .slicePitch = region.size[0] * region.size[1]}},
                         marks.get(), region, waits);
    const cl_uchar zero = 0;
    cl_event event = nullptr;
    if (driver.clEnqueueFillBuffer(queue, marks.get(), &zero, 1, region.first(), region.count(),
                                   waits.count(), waits.events(), &event) != CL_SUCCESS)
        stopFollowing(root);
    return own(event);
}

} // namespace

Event markWritesOf(const Command& command)
{
    for (cl_mem other : command.others)
        if (const auto memory = knownMemory(other))
            stopFollowing(*memory);
    const Marks to = marksIn(command.to);
    // What is copied between an image and a buffer counts as set, since their marks differ in size.
    const Marks from = to.known && command.from && command.from->space == to.space
                           ? marksIn(command.from)
                           : Marks();
    const Memory fromMarks = from.known ? wholeMarksOf(*from.known, false) : nullptr;
    const Memory toMarks = fromMarks ? wholeMarksOf(*to.known, true) : nullptr;
    return toMarks
               ? copyMarks(command.queue, fromMarks.get(), from, toMarks.get(), to, command.waits)
               : markSet(command.queue, to, command.waits);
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
    return known ? markSet(queue, marksIn(Region::ofBytes(memory, 0, known->extent())), waits)
                 : nullptr;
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
