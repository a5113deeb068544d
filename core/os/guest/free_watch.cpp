#include "os/guest/free_watch.h"

#include "os/own_process.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

namespace clyde::os {
namespace {

/// The allocator that the process would have used.
struct Allocator {
    std::atomic<void (*)(void*)> free;
    std::atomic<void* (*)(void*, std::size_t)> reallocate;
    std::atomic<bool> isBeingFound;
};

constinit Allocator next;

/// Looking them up may itself free.
__attribute__((noinline)) bool findAllocator()
{
    if (next.free == nullptr && !next.isBeingFound.exchange(true)) {
        next.reallocate =
            reinterpret_cast<void* (*)(void*, std::size_t)>(dlsym(RTLD_NEXT, "realloc"));
        next.free = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "free"));
    }
    return next.free != nullptr;
}

__attribute__((constructor)) void findAllocatorBeforeThreads()
{
    findAllocator();
}

std::string moduleOf(const void* code)
{
    return moduleAt(reinterpret_cast<std::uintptr_t>(code)).path;
}

} // namespace

constinit FreeWatch freeWatch;

bool FreeWatch::isInPlace() const
{
    // A program that takes the address of `free` has a stub of that name, so ask by a call.
    static const bool isIt = [] {
        if (moduleOf(dlsym(RTLD_NEXT, "free")) != moduleOf(dlsym(RTLD_NEXT, "malloc_usable_size")))
            return false;
        static std::atomic<bool> wasSeen;
        void* block = std::malloc(1);
        const auto slot = freeWatch.start(block, [](std::size_t) { wasSeen = true; });
        reinterpret_cast<void (*)(void*)>(loadedSymbol("free"))(block);
        freeWatch.stop(slot.value_or(0));
        return wasSeen.load();
    }();
    return isIt;
}

std::optional<std::size_t> FreeWatch::start(const void* address, Handler handler)
{
    auto* const slot =
        std::ranges::find(addresses_, nullptr, [](auto& held) { return held.load(); });
    if (slot == addresses_.end())
        return std::nullopt;
    const auto index = static_cast<std::size_t>(slot - addresses_.begin());
    handler_ = handler;
    end_ = std::max(inUse_++ == 0 ? 0 : end_.load(), index + 1);
    *slot = address;
    return index;
}

void FreeWatch::stop(std::size_t slot)
{
    if (addresses_.at(slot).exchange(nullptr) != nullptr)
        --inUse_;
}

bool FreeWatch::holdsWatched(void* block)
{
    const auto start = reinterpret_cast<std::uintptr_t>(block);
    const std::size_t size = malloc_usable_size(block);
    bool isWatched = false;
    for (std::size_t slot = 0, end = end_; slot < end; ++slot) {
        if (reinterpret_cast<std::uintptr_t>(addresses_[slot].load()) - start >= size)
            continue;
        isWatched = true;
        handler_.load()(slot);
        stop(slot);
    }
    return isWatched;
}

} // namespace clyde::os

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are in C's style

extern "C" __attribute__((visibility("default"))) void free(void* block) noexcept
{
    using namespace clyde::os;
    if ((next.free != nullptr || findAllocator()) && !freeWatch.seesFreed(block))
        next.free.load()(block);
}

extern "C" __attribute__((visibility("default"))) void* realloc(void* block,
                                                                std::size_t size) noexcept
{
    using namespace clyde::os;
    if (findAllocator() && !freeWatch.seesFreed(block))
        return next.reallocate.load()(block, size);
    void* moved = std::malloc(size);
    if (moved != nullptr && block != nullptr)
        std::memcpy(moved, block, std::min(size, malloc_usable_size(block)));
    return moved;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
