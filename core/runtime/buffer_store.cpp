#include "runtime/buffer_store.h"

#include "model/text.h"
#include "os/shared_memory.h"
#include "os/system.h"
#include "protocol/codec.h"
#include "runtime/error_names.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::runtime {
namespace {

using Region = std::array<std::size_t, 3>;
constexpr Region imageOrigin{0, 0, 0};

Region regionOf(const protocol::BufferLayout& layout)
{
    Region region{1, 1, 1};
    std::ranges::reverse_copy(layout.imageShape, region.begin());
    return region;
}

bool takesSameMemory(const protocol::BufferLayout& a, const protocol::BufferLayout& b)
{
    return a.isZero == b.isZero && a.size == b.size && a.imageShape == b.imageShape &&
           a.channelOrder == b.channelOrder && a.channelType == b.channelType &&
           a.access == b.access && a.imageKind == b.imageKind && a.home == b.home;
}

bool isSameLayout(const protocol::BufferLayout& a, const protocol::BufferLayout& b)
{
    return a.contents == b.contents && takesSameMemory(a, b);
}

cl_mem_flags flagsFor(BufferAccess access)
{
    if (access == BufferAccess::ReadWrite)
        return CL_MEM_READ_WRITE;
    return access == BufferAccess::ReadOnly ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

cl::Buffer bufferAtHome(const cl::Context& context, const protocol::BufferLayout& layout)
{
    auto memory = std::make_unique<Bytes>(os::mapShared(layout.home.value(), layout.size));
    cl::Buffer buffer(context, flagsFor(layout.access) | CL_MEM_USE_HOST_PTR, layout.size,
                      memory->data());
    buffer.setDestructorCallback(
        [](cl_mem, void* mapped) { std::unique_ptr<Bytes>(static_cast<Bytes*>(mapped)).reset(); },
        memory.release());
    return buffer;
}

/// `pixels` is for an image buffer.
cl::Image2D createImage(const cl::Context& context, const protocol::BufferLayout& layout,
                        const cl::Buffer& pixels)
{
    const cl::ImageFormat format(layout.channelOrder, layout.channelType);
    const auto [width, height, depth] = regionOf(layout);
    const cl_mem_flags flags = flagsFor(layout.access);
    if (layout.imageKind == ImageKind::Buffer)
        return cl::Image2D(cl::Image1DBuffer(context, flags, format, width, pixels)(), true);
    if (layout.imageKind == ImageKind::Array && layout.imageShape.size() == 2)
        return cl::Image2D(cl::Image1DArray(context, flags, format, height, width, 0)(), true);
    if (layout.imageKind == ImageKind::Array)
        return cl::Image2D(cl::Image2DArray(context, flags, format, depth, width, height, 0, 0)(),
                           true);
    if (layout.imageShape.size() == 2)
        return {context, flags, format, width, height};
    if (layout.imageShape.size() == 1)
        return cl::Image2D(cl::Image1D(context, flags, format, width)(), true);
    return cl::Image2D(cl::Image3D(context, flags, format, width, height, depth)(), true);
}

/// A buffer as host memory. On a CPU device that is the buffer itself, so nothing is copied.
class Mapping {
public:
    Mapping(const cl::CommandQueue& queue, cl::Buffer buffer, cl_map_flags flags)
        : queue_(queue), buffer_(std::move(buffer))
    {
        const std::size_t size = buffer_.getInfo<CL_MEM_SIZE>();
        cl::Event event;
        void* data = queue.enqueueMapBuffer(buffer_, CL_TRUE, flags, 0, size, nullptr, &event);
        bytes = {static_cast<std::byte*>(data), size};
        times = timesOf(event);
    }

    CommandTimes unmap()
    {
        cl::Event event;
        queue_.enqueueUnmapMemObject(buffer_, bytes.data(), nullptr, &event);
        return timesOf(event);
    }

    std::span<std::byte> bytes;
    CommandTimes times;

private:
    const cl::CommandQueue& queue_;
    cl::Buffer buffer_;
};

cl::Event fillImage(const cl::CommandQueue& queue, const cl::Image& image, const cl::Buffer& pixels,
                    const protocol::BufferLayout& layout)
{
    cl::Event event;
    if (layout.imageKind != ImageKind::Array || layout.imageShape.size() != 2) {
        queue.enqueueCopyBufferToImage(pixels, image, 0, imageOrigin, regionOf(layout), nullptr,
                                       &event);
        return event;
    }
    // NVIDIA copies a buffer into the first layer of a 1-D array only.
    Mapping mapping(queue, pixels, CL_MAP_READ);
    queue.enqueueWriteImage(image, CL_TRUE, imageOrigin, regionOf(layout), 0, 0,
                            mapping.bytes.data(), nullptr, &event);
    mapping.unmap();
    return event;
}

std::size_t digestOf(const cl::CommandQueue& queue, const cl::Buffer& buffer)
{
    Mapping mapping(queue, buffer, CL_MAP_READ);
    const std::size_t digest = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(mapping.bytes.data()), mapping.bytes.size()});
    mapping.unmap();
    return digest;
}

} // namespace

cl::Buffer BufferStore::allocate(std::uint64_t size, BufferAccess access) const
{
    cl::Buffer buffer(device_.context, flagsFor(access), size);
    if (size >= (4U << 20U) && device_.device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU) {
        Mapping mapping(device_.queue, buffer, CL_MAP_WRITE_INVALIDATE_REGION);
        os::adviseHugePages(mapping.bytes);
        mapping.unmap();
    }
    return buffer;
}

BufferStore::Slot BufferStore::create(const protocol::BufferLayout& layout, bool keepInput) const
{
    Slot slot{layout};
    const bool isImage = !layout.imageShape.empty();
    try {
        if (layout.home)
            slot.buffer = bufferAtHome(device_.context, layout);
        else if (!isImage || layout.imageKind == ImageKind::Buffer)
            slot.buffer = allocate(layout.size, layout.access);
        if (isImage)
            slot.image = createImage(device_.context, layout, slot.buffer);
        // An image is filled from a buffer, which spares us the driver's row pitch.
        if (slot.buffer() == nullptr || (keepInput && !layout.isZero))
            slot.input = allocate(layout.size);
    } catch (const cl::Error& error) {
        throw Refusal(
            Finding{.kind = FindingKind::Launch,
                    .message = fmt::format("The device refuses `{}` ({}). {}", layout.name,
                                           sizeInWords(layout.size), describeError(error.err())),
                    .buffer = layout.name});
    }
    return slot;
}

std::vector<unsigned> BufferStore::set(const protocol::SetBuffers& request)
{
    // Release first: the old buffers and the new may not fit together.
    std::vector<Slot> old = std::exchange(slots_, {});
    std::vector<Slot> slots(request.buffers.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const auto found = std::ranges::find_if(old, [&](const Slot& slot) {
            const bool canRestart =
                slot.layout.isZero || (slot.isUploaded && slot.input() != nullptr);
            return canRestart && isSameLayout(slot.layout, request.buffers[i]);
        });
        if (found != old.end())
            slots[i] = std::exchange(*found, {});
    }
    // New contents go into memory that is there, whose pages need not be made again.
    std::vector<unsigned> missing;
    for (unsigned i = 0; i < slots.size(); ++i) {
        const protocol::BufferLayout& layout = request.buffers[i];
        if (slots[i].layout.size != 0 || layout.isZero)
            continue;
        missing.push_back(i);
        const auto found = std::ranges::find_if(old, [&](const Slot& slot) {
            return takesSameMemory(slot.layout, layout) &&
                   (slot.input() != nullptr) == request.keepInputs;
        });
        if (found != old.end()) {
            const Slot spare = std::exchange(*found, {});
            slots[i] = {layout, spare.buffer, spare.image, spare.input};
        }
    }
    old.clear();

    for (unsigned i = 0; i < slots.size(); ++i)
        if (slots[i].layout.size == 0)
            slots[i] = create(request.buffers[i], request.keepInputs);
    slots_ = std::move(slots);
    return missing;
}

void BufferStore::upload(unsigned index, os::Channel& channel)
{
    Slot& slot = slots_.at(index);
    Mapping mapping(device_.queue, slot.input() != nullptr ? slot.input : slot.buffer,
                    CL_MAP_WRITE_INVALIDATE_REGION);
    protocol::sendReply(channel, protocol::Done());
    channel.receiveBytes(mapping.bytes);
    const CommandTimes times = mapping.unmap();
    slot.isUploaded = true;
    protocol::sendReply(channel, protocol::Transferred{
                                     millisecondsOf(mapping.times) + millisecondsOf(times), times});
}

double BufferStore::reset(const std::set<unsigned>& skipped)
{
    std::vector<cl::Event> events;
    const auto clear = [&]<typename Pattern>(const cl::Buffer& buffer, std::size_t size, Pattern) {
        device_.queue.enqueueFillBuffer(buffer, Pattern{}, 0, size, nullptr,
                                        &events.emplace_back());
    };
    for (const Slot& slot : slots_) {
        if (skipped.contains(static_cast<unsigned>(&slot - slots_.data())))
            continue;
        const std::size_t size = slot.layout.size;
        const bool isImage = slot.buffer() == nullptr;
        if (slot.layout.isZero && size % sizeof(cl_ulong4) == 0)
            clear(isImage ? slot.input : slot.buffer, size, cl_ulong4());
        else if (slot.layout.isZero && size % sizeof(cl_ulong) == 0)
            clear(isImage ? slot.input : slot.buffer, size, cl_ulong());
        else if (slot.layout.isZero)
            clear(isImage ? slot.input : slot.buffer, size, cl_uchar());

        if (isImage)
            events.push_back(fillImage(device_.queue, slot.image, slot.input, slot.layout));
        else if (slot.input() != nullptr)
            device_.queue.enqueueCopyBuffer(slot.input, slot.buffer, 0, 0, size, nullptr,
                                            &events.emplace_back());
    }
    double ms = 0;
    for (const cl::Event& event : events)
        ms += millisecondsOf(event);
    return ms;
}

void BufferStore::download(const protocol::Download& request, os::Channel& channel)
{
    const auto handOver = [&](std::span<const std::byte> bytes, const CommandTimes& times) {
        protocol::sendReply(channel,
                            protocol::Transferred{millisecondsOf(times), times,
                                                  reinterpret_cast<std::uintptr_t>(bytes.data())});
        if (!request.wantsAddress || !channel.receiveFrame().empty())
            channel.sendBytes(bytes);
    };
    const Slot& slot = slots_.at(request.buffer);
    if (slot.buffer() == nullptr) {
        Bytes pixels = os::allocateForFilling(slot.layout.size);
        cl::Event event;
        device_.queue.enqueueReadImage(slot.image, CL_TRUE, imageOrigin, regionOf(slot.layout), 0,
                                       0, pixels.data(), nullptr, &event);
        return handOver(pixels.span(), timesOf(event));
    }
    Mapping mapping(device_.queue, slot.buffer, CL_MAP_READ);
    handOver(mapping.bytes, mapping.times);
    mapping.unmap();
}

protocol::Transferred BufferStore::copyShared(const protocol::CopyShared& request)
{
    Slot& slot = slots_.at(request.buffer);
    Bytes shared = os::mapShared(request.place, slot.layout.size);
    cl::Event event;
    if (request.isUpload)
        device_.queue.enqueueWriteBuffer(slot.input() != nullptr ? slot.input : slot.buffer,
                                         CL_TRUE, 0, shared.size(), shared.data(), nullptr, &event);
    else if (slot.buffer() != nullptr)
        device_.queue.enqueueReadBuffer(slot.buffer, CL_TRUE, 0, shared.size(), shared.data(),
                                        nullptr, &event);
    else
        device_.queue.enqueueReadImage(slot.image, CL_TRUE, imageOrigin, regionOf(slot.layout), 0,
                                       0, shared.data(), nullptr, &event);
    slot.isUploaded = slot.isUploaded || request.isUpload;
    const CommandTimes times = timesOf(event);
    return {millisecondsOf(times), times};
}

void BufferStore::swap(unsigned first, unsigned second)
{
    std::swap(slots_.at(first).buffer(), slots_.at(second).buffer());
    std::swap(slots_[first].image(), slots_[second].image());
}

void BufferStore::copy(const Slot& from, const Slot& to) const
{
    if (from.buffer() != nullptr)
        device_.queue.enqueueCopyBuffer(from.buffer, to.buffer, 0, 0, from.layout.size);
    else
        device_.queue.enqueueCopyImage(from.image, to.image, imageOrigin, imageOrigin,
                                       regionOf(from.layout));
}

void BufferStore::saveCheckpoint(const protocol::SaveCheckpoint& request)
{
    std::map<std::string, Slot> spare = std::move(checkpoints_[request.replaced]);
    checkpoints_.erase(request.replaced);
    std::map<std::string, Slot> saved;
    for (const unsigned index : request.buffers) {
        const Slot& slot = slots_.at(index);
        Slot& into = saved[slot.layout.name] = std::move(spare[slot.layout.name]);
        if (!isSameLayout(into.layout, slot.layout)) {
            into = create(slot.layout, false);
            into.input = cl::Buffer();
        }
        copy(slot, into);
    }
    checkpoints_[request.name] = std::move(saved);
}

bool BufferStore::restoreCheckpoint(std::uint64_t name)
{
    const auto checkpoint = checkpoints_.find(name);
    if (checkpoint == checkpoints_.end())
        return false;
    for (const Slot& slot : slots_)
        if (const auto saved = checkpoint->second.find(slot.layout.name);
            saved != checkpoint->second.end() &&
            saved->second.layout.contents == slot.layout.contents)
            copy(saved->second, slot);
    return true;
}

void BufferStore::expectDamage()
{
    mayBeDamaged_ = true;
    for (Slot& slot : slots_)
        if (slot.isUploaded && slot.input() != nullptr && !slot.inputDigest)
            slot.inputDigest = digestOf(device_.queue, slot.input);
}

void BufferStore::dropDamagedInputs()
{
    if (!std::exchange(mayBeDamaged_, false))
        return;
    for (Slot& slot : slots_)
        if (slot.inputDigest && slot.inputDigest != digestOf(device_.queue, slot.input))
            slot.isUploaded = false;
}

const cl::Memory& BufferStore::memory(std::uint64_t index) const
{
    const Slot& slot = slots_.at(index);
    return slot.image() != nullptr ? static_cast<const cl::Memory&>(slot.image) : slot.buffer;
}

} // namespace clyde::runtime
