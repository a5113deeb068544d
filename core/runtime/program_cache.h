#pragma once

#include "protocol/worker_messages.h"
#include "runtime/opened_device.h"

#include <list>

namespace clyde::runtime {

/// The programs built last, so that running unchanged text again needs no build.
class ProgramCache {
public:
    explicit ProgramCache(const OpenedDevice& device) : device_(device) {}

    protocol::Built build(const protocol::Build& request);
    cl::Kernel& kernelFor(const protocol::RunKernel& request);
    /// OpenCL sets a program's variables only when it is built, so those that were used are built
    /// again.
    void resetVariables();
    protocol::DescribedProgram describe(const protocol::DescribeProgram& request);
    DeviceMacros probeMacros(const protocol::ProbeMacros& request);

private:
    struct Entry {
        protocol::Build request;
        protocol::Built built;
        /// Intel's runtime takes it for released while only its kernels hold it.
        cl::Program program;
        std::map<std::string, cl::Kernel> kernels;
        enum class Variables { Fresh, InUse, Stale } variables = Variables::Fresh;
    };

    Entry compile(const protocol::Build& request);

    const OpenedDevice& device_;
    /// The most recently used first.
    std::list<Entry> entries_;
    std::uint64_t lastProgram_ = 0;
};

} // namespace clyde::runtime
