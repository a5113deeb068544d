#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace clyde {

/// Which frames' buffers the worker has copies of. When they fill the budget, one gives way to the
/// next so that they stay close together near the newest frame, and thin out behind it.
class Checkpoints {
public:
    struct Entry {
        std::uint64_t frame = 0;
        /// As the worker knows it; never 0.
        std::uint64_t name = 0;
    };

    /// In bytes. There is room for one whatever this is.
    std::uint64_t budget = 0;

    bool isEmpty() const { return names_.empty(); }
    std::size_t count() const { return names_.size() + spares_.size(); }
    std::optional<Entry> latestUpTo(std::uint64_t frame) const;
    /// Whether going back to the last one would be a wait.
    bool isDue() const;

    /// Gives the new one's name, and that of the one whose memory it takes, or 0.
    std::pair<std::uint64_t, std::uint64_t> add(std::uint64_t frame, std::uint64_t bytes);
    void dropAfter(std::uint64_t frame);
    /// For when the worker has none.
    void clear();

private:
    std::uint64_t takeLeastUseful(std::uint64_t now);

    /// By frame.
    std::map<std::uint64_t, std::uint64_t> names_;
    /// Of no more use, but for their memory.
    std::vector<std::uint64_t> spares_;
    std::uint64_t lastName_ = 0;
    std::chrono::steady_clock::time_point lastAdded_;
};

} // namespace clyde
