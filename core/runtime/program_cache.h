#pragma once

#include "ipc/worker_messages.h"
#include "runtime/opened_device.h"

#include <list>

namespace clyde::runtime {

/// The programs built last, so that running unchanged text again needs no build.
class ProgramCache {
public:
    explicit ProgramCache(const OpenedDevice& device) : device_(device) {}

    ipc::Built build(const ipc::Build& request);
    cl::Kernel& kernel(std::uint64_t program, const std::string& name);
    ipc::DescribedProgram describe(std::uint64_t program);
    DeviceMacros probeMacros(const ipc::ProbeMacros& request);

private:
    struct Entry {
        ipc::Build request;
        ipc::Built built;
        std::map<std::string, cl::Kernel> kernels;
    };

    Entry compile(const ipc::Build& request);

    const OpenedDevice& device_;
    /// The most recently used first.
    std::list<Entry> entries_;
    std::uint64_t lastProgram_ = 0;
};

} // namespace clyde::runtime
