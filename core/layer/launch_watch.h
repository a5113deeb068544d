#pragma once

#include "host_stack.h"
#include "kernel_twins.h"

// Keeps each checked launch until it has ended, and then looks at its log. A thread does that now
// and then. So does each call by which the program can learn that a launch has ended, before it
// returns: whatever the program does next, the findings have left the process.
namespace clyde::layer {

struct Pinpointed {
    DeviceWords results;
    std::map<unsigned, Shape> imageShapes;
};

struct PendingLaunch {
    cl_command_queue queue = nullptr;
    os::LaunchTally::Kernel* tally = nullptr;
    std::uint64_t number = 0;
    NDRange range;
    HostStack stack;
    std::uint64_t stamp = 0;
    /// We have a reference to it.
    cl_event event = nullptr;
    std::shared_ptr<KernelTwins> twins;
    std::shared_ptr<Twin> twin;
    std::string arguments;
    bool usesSharedMemory = false;
    bool isInOrder = true;
    std::unique_ptr<Pinpointed> pinpointed;
};

/// Counts launches. The lower half is never 0.
std::uint64_t nextStamp();
std::uint64_t lastStamp();

void watch(PendingLaunch launch);
protocol::SeenLaunch describe(const PendingLaunch& launch);

/// Makes the calls that wait pass through here, after all else that `table` does.
void watchWaits(cl_icd_dispatch& table);

} // namespace clyde::layer
