#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace clyde::os {

/// Counters that all processes of a captured program share through a mapped file. So a launch that
/// is not recorded costs one atomic addition, and is still counted if the program crashes.
struct LaunchTally {
    struct Kernel {
        std::atomic<std::uint64_t> key;
        std::atomic<std::uint64_t> launches;
        /// Those that were given to a twin, and those of them that are known to have ended.
        std::atomic<std::uint64_t> begun;
        std::atomic<std::uint64_t> checked;
        std::array<char, 112> name;
    };

    std::atomic<std::uint64_t> processes;
    std::atomic<std::uint64_t> builds;
    std::atomic<std::uint64_t> records;
    std::atomic<std::uint64_t> storedBytes;
    /// Nothing more is recorded once this is set: at the size limit, or after `failure`.
    std::atomic<bool> isClosed;
    std::array<char, 1024> failure;
    std::array<Kernel, 8192> kernels;

    /// `key` tells kernels of one name in different programs apart.
    Kernel& kernel(std::uint64_t key, std::string_view name);
    void fail(std::string_view reason);

    /// Creates the file if there is none.
    static std::shared_ptr<LaunchTally> open(const std::string& path);
};

} // namespace clyde::os
