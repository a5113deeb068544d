#include "known_memory.h"

#include "unset_marks.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace clyde::layer {
namespace {

struct Memories {
    /// Never held during a call to the driver, which may call back.
    std::mutex mutex;
    std::unordered_map<cl_mem, std::shared_ptr<KnownMemory>> live;
    /// Their marks cannot be released from inside the driver's callback.
    std::vector<std::shared_ptr<KnownMemory>> released;
    std::map<std::uintptr_t, SharedAllocation> shared;
    std::unordered_map<cl_sampler, unsigned> samplers;
};

std::atomic<bool> hasAllocatedShared;

Memories& allMemories()
{
    static auto* const all = new Memories;
    return *all;
}

template <typename Use>
auto withMemories(Use&& use)
{
    const std::lock_guard lock(allMemories().mutex);
    return use(allMemories());
}

BufferAccess accessOf(cl_mem_flags flags)
{
    if ((flags & CL_MEM_READ_ONLY) != 0)
        return BufferAccess::ReadOnly;
    return (flags & CL_MEM_WRITE_ONLY) != 0 ? BufferAccess::WriteOnly : BufferAccess::ReadWrite;
}

void describeImage(cl_mem memory, cl_mem_object_type type, protocol::RecordedMemory& layout)
{
    const std::array<cl_mem_object_type, 6> types{
        CL_MEM_OBJECT_IMAGE1D,       CL_MEM_OBJECT_IMAGE2D,       CL_MEM_OBJECT_IMAGE3D,
        CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER};
    if (std::ranges::find(types, type) == types.end())
        return;
    const auto ask = [&](cl_uint name) {
        return infoOf<size_t>(driver.clGetImageInfo, memory, name);
    };
    if (type == CL_MEM_OBJECT_IMAGE3D)
        layout.imageShape.push_back(ask(CL_IMAGE_DEPTH));
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        layout.imageShape.push_back(ask(CL_IMAGE_ARRAY_SIZE));
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
        type == CL_MEM_OBJECT_IMAGE3D)
        layout.imageShape.push_back(ask(CL_IMAGE_HEIGHT));
    layout.imageShape.push_back(ask(CL_IMAGE_WIDTH));
    const auto format = infoOf<cl_image_format>(driver.clGetImageInfo, memory, CL_IMAGE_FORMAT);
    layout.channelOrder = format.image_channel_order;
    layout.channelType = format.image_channel_data_type;
    layout.size = checkedProduct(layout.imageShape, ask(CL_IMAGE_ELEMENT_SIZE)).value_or(0);
}

std::shared_ptr<KnownMemory> describeMemory(cl_mem memory, bool belongsToOpenGl)
{
    const auto ask = [&]<typename Value>(Value /*type*/, cl_uint name) {
        return infoOf<Value>(driver.clGetMemObjectInfo, memory, name);
    };
    auto known = std::make_shared<KnownMemory>();
    const cl_mem_flags flags = ask(cl_mem_flags(), CL_MEM_FLAGS);
    known->context = ask(cl_context(), CL_MEM_CONTEXT);
    known->layout = {.whole = reinterpret_cast<std::uintptr_t>(memory), .access = accessOf(flags)};
    const auto associated = knownMemory(ask(cl_mem(), CL_MEM_ASSOCIATED_MEMOBJECT));
    if (const auto type = ask(cl_mem_object_type(), CL_MEM_TYPE); type != CL_MEM_OBJECT_BUFFER) {
        describeImage(memory, type, known->layout);
        // Its pixels and the buffer's bytes would need the same marks.
        if (associated)
            stopFollowing(*associated);
    } else {
        known->layout.size = ask(size_t(), CL_MEM_SIZE);
        if (known->parent = associated; associated) {
            known->layout.whole = associated->layout.whole;
            known->layout.offset = ask(size_t(), CL_MEM_OFFSET);
        }
    }
    known->isUnfollowed = belongsToOpenGl || associated || (flags & CL_MEM_USE_HOST_PTR) != 0;
    known->isWhollyUnset = !known->isUnfollowed && (flags & CL_MEM_COPY_HOST_PTR) == 0;
    return known;
}

cl_mem noteMemory(cl_mem memory, bool belongsToOpenGl)
{
    const auto forget = [](cl_mem gone, void*) {
        withMemories([&](Memories& all) {
            if (auto entry = all.live.extract(gone)) {
                entry.mapped()->isLive = false;
                all.released.push_back(std::move(entry.mapped()));
            }
        });
    };
    withMemories([](Memories& all) { return std::exchange(all.released, {}); });
    if (memory == nullptr ||
        driver.clSetMemObjectDestructorCallback(memory, forget, nullptr) != CL_SUCCESS)
        return memory;
    auto known = describeMemory(memory, belongsToOpenGl);
    withMemories([&](Memories& all) { all.live[memory].swap(known); });
    return memory;
}

template <bool belongsToOpenGl, auto... Creators>
void watchCreators(cl_icd_dispatch& table)
{
    ((table.*Creators =
          [](auto... all) { return noteMemory((driver.*Creators)(all...), belongsToOpenGl); }),
     ...);
}

void forgetShared(const void* pointer)
{
    withMemories(
        [&](Memories& all) { all.shared.erase(reinterpret_cast<std::uintptr_t>(pointer)); });
}

void watchSharedMemory(cl_icd_dispatch& table)
{
    table.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment) {
        void* pointer = driver.clSVMAlloc(context, flags, size, alignment);
        if (pointer == nullptr)
            return pointer;
        hasAllocatedShared = true;
        const auto start = reinterpret_cast<std::uintptr_t>(pointer);
        withMemories([&](Memories& all) {
            all.shared[start] = {start, size, accessOf(flags),
                                 (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0};
        });
        return pointer;
    };
    table.clSVMFree = [](cl_context context, void* pointer) {
        forgetShared(pointer);
        driver.clSVMFree(context, pointer);
    };
    table.clEnqueueSVMFree = [](cl_command_queue queue, cl_uint count, void** pointers,
                                auto callback, auto... rest) {
        // A callback of the program's frees them itself, or keeps them.
        for (cl_uint i = 0; i < count && pointers != nullptr && callback == nullptr; ++i)
            forgetShared(pointers[i]);
        return driver.clEnqueueSVMFree(queue, count, pointers, callback, rest...);
    };
}

cl_sampler noteSampler(cl_sampler handle)
{
    if (handle == nullptr)
        return handle;
    const auto ask = [&](cl_uint name) {
        return infoOf<cl_uint>(driver.clGetSamplerInfo, handle, name);
    };
    const unsigned flags =
        ask(CL_SAMPLER_NORMALIZED_COORDS) * sampler::normalized |
        2 * (ask(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) |
        (ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? sampler::linear : sampler::nearest);
    withMemories([&](Memories& all) { all.samplers[handle] = flags; });
    return handle;
}

} // namespace

void watchMemory(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    watchCreators<false, &Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
                  &Table::clCreateSubBuffer, &Table::clCreateImage,
                  &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
                  &Table::clCreateImage3D>(table);
    watchCreators<true, &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture>(table);
    watchSharedMemory(table);
    table.clCreateSampler = [](auto... all) { return noteSampler(driver.clCreateSampler(all...)); };
    table.clCreateSamplerWithProperties = [](auto... all) {
        return noteSampler(driver.clCreateSamplerWithProperties(all...));
    };
}

std::shared_ptr<KnownMemory> knownMemory(cl_mem memory)
{
    return withMemories([&](Memories& all) {
        const auto found = all.live.find(memory);
        return found == all.live.end() ? nullptr : found->second;
    });
}

std::optional<SharedAllocation> sharedAllocationAt(std::uintptr_t pointer)
{
    return withMemories([&](Memories& all) -> std::optional<SharedAllocation> {
        const auto after = all.shared.upper_bound(pointer);
        if (after == all.shared.begin())
            return std::nullopt;
        const SharedAllocation& allocation = std::prev(after)->second;
        return pointer - allocation.start <= allocation.size ? std::optional(allocation)
                                                             : std::nullopt;
    });
}

bool hasSharedAllocations()
{
    return hasAllocatedShared;
}

std::optional<unsigned> flagsOfSampler(cl_sampler sampler)
{
    return withMemories([&](Memories& all) {
        return all.samplers.contains(sampler) ? std::optional(all.samplers[sampler]) : std::nullopt;
    });
}

} // namespace clyde::layer
