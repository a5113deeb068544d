#pragma once

#include "runtime/buffer_store.h"

namespace clyde::runtime {

/// The memory that a rewritten kernel takes beside the user's: its log, scratch, results and marks.
class CheckMemory {
public:
    CheckMemory(const OpenedDevice& device, const BufferStore& buffers)
        : device_(device), buffers_(buffers)
    {
    }

    /// Allocates what `request` asks for, and clears the log and the results.
    void prepare(const protocol::RunKernel& request);
    /// Adds the commands' events to `events`, since their time is part of the check's.
    void clearBeforeLaunch(std::vector<cl::Event>& events);
    void dropKept() { kept_.clear(); }
    const cl::Buffer& bufferFor(const protocol::KernelArgument& argument) const;

    /// The marks of two buffers follow them when they change places.
    void swapKept(unsigned first, unsigned second);
    void saveCheckpoint(const protocol::SaveCheckpoint& request);
    void restoreCheckpoint(std::uint64_t name) { copy(checkpoints_.at(name), kept_); }
    void dropCheckpoints() { checkpoints_.clear(); }

    /// Whether any launch since `prepare` has had a failure.
    bool hasFailures(const protocol::RunKernel& request) const;
    /// Sends `ran`, the log and the results.
    void reply(const protocol::RunKernel& request, protocol::Ran ran, os::Channel& channel) const;

private:
    struct Block { // NOLINT(bugprone-exception-escape): CLHPP's moves can throw
        cl::Buffer buffer;
        std::uint64_t size = 0;
        /// What it is still to be filled with.
        std::optional<std::uint8_t> fill;
    };

    using Blocks = std::map<std::int64_t, Block>;

    void resize(Block& block, std::uint64_t size) const;
    void copy(const Blocks& from, Blocks& to) const;
    std::vector<std::uint32_t> countersOf(const protocol::RunKernel& request) const;
    std::vector<std::uint64_t> read(const Block& block, std::size_t words) const;

    const OpenedDevice& device_;
    const BufferStore& buffers_;
    Block log_;
    Block scratch_;
    Block results_;
    Block numbers_;
    Blocks kept_;
    std::map<std::uint64_t, Blocks> checkpoints_;
};

} // namespace clyde::runtime
