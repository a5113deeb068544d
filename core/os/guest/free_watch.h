#pragma once

#include <array>
#include <atomic>
#include <optional>

namespace clyde::os {

/// Sees a process free the blocks that hold certain addresses. For that, the library that this is
/// linked into must be preloaded, and must export `free` and `realloc`.
class FreeWatch {
public:
    using Handler = void (*)(std::size_t slot);

    bool isInPlace() const;

    /// Gives a slot, if one is left. If the block is freed, the slot is stopped and given to
    /// `handler`, and the block is kept for whatever still uses it. One thread at a time may start.
    std::optional<std::size_t> start(const void* address, Handler handler);
    void stop(std::size_t slot);

    /// True if the block must be kept.
    bool seesFreed(void* block)
    {
        return inUse_.load(std::memory_order_relaxed) != 0 && block != nullptr &&
               holdsWatched(block);
    }

private:
    bool holdsWatched(void* block);

    std::array<std::atomic<const void*>, 1024> addresses_{};
    std::atomic<std::size_t> inUse_ = 0;
    /// No slot from here on is in use.
    std::atomic<std::size_t> end_ = 0;
    std::atomic<Handler> handler_ = nullptr;
};

extern constinit FreeWatch freeWatch;

} // namespace clyde::os
