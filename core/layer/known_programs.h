#pragma once

#include "layer.h"

#include <mutex>

// What OpenCL cannot be asked later: a program's source and headers, and a kernel's arguments. Any
// thread may call these.
namespace clyde::layer {

class KernelTwins;
class StandIn;

struct KnownProgram {
    protocol::RecordedProgram recorded;
    std::string id;
};

/// One build of a program. Its twins go with the last of the program and its kernels.
struct KnownBuild {
    std::string id;
    /// As it was built last, and as it was for each device that was named.
    std::shared_ptr<const KnownProgram> program;
    std::map<cl_device_id, std::shared_ptr<const KnownProgram>> ofDevices;
    /// Guards the maps, but not what they hold.
    std::mutex mutex;
    /// By kernel.
    std::map<std::string, std::atomic<std::uint64_t>> launches;
    std::map<std::pair<std::string, cl_device_id>, std::shared_ptr<KernelTwins>> twins;

    std::shared_ptr<const KnownProgram> programOn(cl_device_id device) const
    {
        return ofDevices.contains(device) ? ofDevices.at(device) : program;
    }
};

struct KnownArgument : protocol::RecordedArgument {
    /// Counts the calls that have set it.
    std::uint64_t version = 0;
};

struct KnownKernel {
    std::vector<KnownArgument> arguments;
    /// What `clSetKernelExecInfo` has set.
    std::map<cl_uint, std::string> settings;
    /// Set at the first launch, after the members below it.
    std::atomic<os::LaunchTally::Kernel*> tally;
    std::string name;
    bool isToBeRecorded = false;
    bool isToBeChecked = false;
    std::shared_ptr<KnownBuild> build;
    std::atomic<std::uint64_t>* launchesInBuild = nullptr;

    /// Two threads may launch one kernel at once, and share its stand-ins.
    std::mutex launching;
    std::map<cl_device_id, std::shared_ptr<StandIn>> standIns;
};

/// Makes the calls that create and build programs and kernels pass through here.
void watchPrograms(cl_icd_dispatch& table);

/// Null if it was not created through the loader.
KnownKernel* launchedKernel(cl_kernel kernel);

} // namespace clyde::layer
