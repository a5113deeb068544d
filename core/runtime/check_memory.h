#pragma once

#include "runtime/buffer_store.h"

namespace clyde::runtime {

/// The memory that a rewritten kernel takes beside the user's: its log, scratch and results.
class CheckMemory {
public:
    CheckMemory(const OpenedDevice& device, const BufferStore& buffers)
        : device_(device), buffers_(buffers)
    {
    }

    /// Allocates what `request` asks for, and clears the log and the results.
    void prepare(const protocol::RunKernel& request);
    /// Adds the command's event to `events`, since its time is part of the check's.
    void clearScratch(std::vector<cl::Event>& events) const;
    const cl::Buffer& bufferFor(protocol::KernelArgument::Kind kind) const;

    /// Sends `ran`, the log and the results.
    void reply(const protocol::RunKernel& request, protocol::Ran ran, os::Channel& channel) const;

private:
    struct Block { // NOLINT(bugprone-exception-escape): CLHPP's moves can throw
        cl::Buffer buffer;
        std::uint64_t size = 0;
    };

    void resize(Block& block, std::uint64_t size) const;
    std::vector<std::uint64_t> read(const Block& block, std::size_t words) const;

    const OpenedDevice& device_;
    const BufferStore& buffers_;
    Block log_;
    Block scratch_;
    Block results_;
    Block numbers_;
};

} // namespace clyde::runtime
