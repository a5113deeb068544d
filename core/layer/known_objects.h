#pragma once

#include "layer.h"

// What OpenCL cannot be asked later: a program's source and headers, a kernel's arguments, and
// whether eight bytes are a handle. Any thread may call these.
namespace clyde::layer {

struct KnownProgram {
    protocol::RecordedProgram recorded;
    std::string id;
};

/// One build of a program.
struct KnownBuild {
    std::string id;
    /// By kernel. The lock of all objects guards the map, but not its counts.
    std::map<std::string, std::atomic<std::uint64_t>> launches;
};

struct KnownKernel {
    /// Empty for one that is not set.
    std::vector<protocol::RecordedArgument> arguments;
    /// Besides what its arguments point to.
    bool usesSharedMemory = false;
    /// Set at the first launch, after the members below it.
    std::atomic<os::LaunchTally::Kernel*> tally;
    std::string name;
    bool isWanted = false;
    std::shared_ptr<const KnownProgram> program;
    std::shared_ptr<KnownBuild> build;
    std::atomic<std::uint64_t>* launchesInBuild = nullptr;
};

/// Makes the calls that create and build things pass through here.
void watchObjects(cl_icd_dispatch& table);

/// Null if it was not created through the loader.
const KnownKernel* launchedKernel(cl_kernel kernel);

std::map<std::string, std::uint64_t> launchesOf(const KnownBuild& build);
bool isLiveMemory(cl_mem memory);
/// As OpenCL C's flags.
std::optional<unsigned> flagsOfSampler(cl_sampler sampler);

} // namespace clyde::layer
