#pragma once

#include <cstdint>
#include <string>

namespace clyde {

/// The habits of a device's driver that Clyde must work round. `runtime/driver_table.cpp` says
/// which driver has which; no other code looks at a driver's name.
struct DriverTraits {
    /// What people call it, if its platform does not.
    std::string nickname;
    /// It interprets kernels, so its times mean nothing, and it is never the default device.
    bool isSimulator = false;
    /// The work-items of a group run one after another, on one thread.
    bool runsGroupsSerially = false;
    /// Its compiler copes badly with a barrier under a condition.
    bool dislikesConditionalBarriers = false;
    /// Its build time grows much faster than the number of branches in a kernel.
    bool compilesBranchesSlowly = false;
    /// Its vectoriser takes many minutes over a kernel with many checks.
    bool vectorisesChecksSlowly = false;
    /// Its optimiser can turn a correct kernel into one that crashes.
    bool optimiserMayCrash = false;
    /// It compiles again at the first launch with each local size, which is no part of the run.
    bool compilesAtFirstLaunch = false;
    /// It reports a lower work-group limit for a kernel than the kernel can run with.
    bool understatesGroupLimit = false;
    /// It takes a buffer that was cleared on the device for one that was never set.
    bool takesClearedForUnset = false;
    /// For `v[i] = x`, it loads and stores the whole vector.
    bool storesWholeVectors = false;
    /// It has atomics of 32 bits only.
    bool lacksWideAtomics = false;
    /// Its kernels write straight into the memory of a `CL_MEM_USE_HOST_PTR` buffer.
    bool writesHostMemory = false;
    /// `clCreateBufferNV` makes a buffer that stays in the host's memory while kernels use it.
    bool pinsHostBuffers = false;
    /// If not 0, it ends a work-item's loops without a word after so many turns in all.
    std::uint64_t loopLimit = 0;
    /// An environment variable that must be 0 while it compiles a checked kernel.
    std::string unsoundOptimisation;
    /// What it puts before the name of a kernel that shares a built-in's name.
    std::string renamingPrefix;
    /// The option that makes its build log tell how many registers a kernel takes.
    std::string registersOption;
};

} // namespace clyde
