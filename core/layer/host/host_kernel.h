#pragma once

#include "host/host_memory.h"
#include "launch_call.h"

// A kernel's arguments, judged by what Clang has read in its source.
namespace clyde::layer {

struct HostArgument {
    bool isSet = false;
    /// It could not be set, for a reason that has been told.
    bool isExplained = false;
    /// A launch has had it null, and no failed call was to blame.
    bool isNullOnPurpose = false;
    /// A buffer, an image or a sampler.
    std::shared_ptr<HostObject> object;
    /// What it was before. Many programs swap two buffers at each launch.
    std::shared_ptr<HostObject> former;
    /// As in `Issued`.
    std::uint64_t fact = 0;
    /// Not 0 once it has been given a number of its size, which is this.
    std::size_t numberSize = 0;
    bool isSigned = false;
    bool isReal = false;
    /// Not 0 for a pointer into shared virtual memory that is coarse-grained.
    std::uintptr_t sharedAddress = 0;
    /// Of the last call that set it.
    std::shared_ptr<Failure> failure;

    HostMemory* memory() const
    {
        return object && object->kind == ObjectKind::Memory ? static_cast<HostMemory*>(object.get())
                                                            : nullptr;
    }
};

struct HostKernel : HostObject {
    static constexpr ObjectKind itsKind = ObjectKind::Kernel;

    /// Asks `clyde check` the first time.
    KernelSource& source();
    /// Null if its source is not known.
    const Parameter* parameter(std::size_t index);
    /// "`gain`", "argument 1".
    std::string nameOf(std::size_t index);

    std::vector<HostArgument> arguments;
    /// Of a call that has set an argument which it does not have.
    std::shared_ptr<Failure> surplus;
    /// Nothing was wrong with the arguments of its last launch, and since then they have only been
    /// given other numbers, or buffers that they had before.
    std::atomic<bool> isPlain = false;
    /// Its last launch that the driver took. Needs `hostMutex`.
    std::shared_ptr<const Issued> lastLaunch;
    std::atomic<KernelSource*> knownSource = nullptr;
};

void watchArguments(cl_icd_dispatch& table);

} // namespace clyde::layer
