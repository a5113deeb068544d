#pragma once

#include "runtime/check_memory.h"
#include "runtime/program_cache.h"

namespace clyde::runtime {

/// Launches kernels on the worker's buffers: one step, or many frames.
class KernelRunner {
public:
    KernelRunner(const OpenedDevice& device, ProgramCache& programs, BufferStore& buffers,
                 CheckMemory& checkMemory)
        : device_(device), programs_(programs), buffers_(buffers), checkMemory_(checkMemory)
    {
    }

    /// Sends both of the request's replies.
    void run(const protocol::RunKernel& request, os::Channel& channel);
    protocol::RanFrames run(protocol::RunFrames request);

private:
    cl::Kernel& prepare(const protocol::RunKernel& request);
    void setArguments(cl::Kernel& kernel, const protocol::RunKernel& request);
    void enqueue(const cl::Kernel& kernel, const NDRange& range, cl::Event* event) const;
    const cl::Sampler& samplerFor(std::uint64_t flags);

    const OpenedDevice& device_;
    ProgramCache& programs_;
    BufferStore& buffers_;
    CheckMemory& checkMemory_;
    std::map<std::uint64_t, cl::Sampler> samplers_;
};

} // namespace clyde::runtime
