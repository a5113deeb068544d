#pragma once

#include "layer.h"

// What OpenCL cannot be asked: whether eight bytes are a handle, and which allocation a pointer
// lies in. Any thread may call these.
namespace clyde::layer {

struct KnownMemory {
    /// Its size is 0 if Clyde has no such kind of memory.
    protocol::RecordedMemory layout;
    cl_context context = nullptr;
    /// Of a sub-buffer.
    std::shared_ptr<KnownMemory> parent;
    std::atomic<bool> isLive = true;

    // These belong to unset_marks.cpp, under its lock, and count only where there is no parent.
    /// Nothing has written it, and it has no marks yet.
    bool isWhollyUnset = false;
    /// Something writes it that marks cannot follow.
    bool isUnfollowed = false;
    Memory marks;

    KnownMemory& root() { return parent ? *parent : *this; }
    /// In bytes, or in pixels.
    std::uint64_t extent() const
    {
        return layout.imageShape.empty() ? layout.size : *checkedProduct(layout.imageShape);
    }
};

void watchMemory(cl_icd_dispatch& table);

/// Null if it has been released, or was not created through the loader.
std::shared_ptr<KnownMemory> knownMemory(cl_mem memory);

struct SharedAllocation {
    std::uintptr_t start = 0;
    std::uint64_t size = 0;
    BufferAccess access = BufferAccess::ReadWrite;
    /// The host and the devices may use it at one time.
    bool isFineGrained = false;
};

/// That which the pointer lies in, or at the end of.
std::optional<SharedAllocation> sharedAllocationAt(std::uintptr_t pointer);
bool hasSharedAllocations();

/// As OpenCL C's flags.
std::optional<unsigned> flagsOfSampler(cl_sampler sampler);

/// Null unless the argument has the size of a handle.
template <typename Handle>
Handle handleIn(const protocol::RecordedArgument& argument)
{
    return argument.bytes.size() == sizeof(void*)
               ? static_cast<Handle>(
                     loadAs<void*>(reinterpret_cast<const std::byte*>(argument.bytes.data())))
               : nullptr;
}

} // namespace clyde::layer
