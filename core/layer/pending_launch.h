#pragma once

#include "host_stack.h"
#include "kernel_twins.h"

namespace clyde::layer {

struct Pinpointed {
    DeviceWords results;
    std::map<unsigned, Shape> imageShapes;
};

struct Touches {
    std::uint64_t id = 0;
    /// By parameter, as checks/touch/touch.cl describes.
    std::map<unsigned, DeviceWords> bits;
};

/// A checked launch whose log has not been looked at.
struct PendingLaunch {
    cl_command_queue queue = nullptr;
    os::LaunchTally::Kernel* tally = nullptr;
    std::uint64_t number = 0;
    NDRange range;
    HostStack stack;
    std::uint64_t stamp = 0;
    std::shared_ptr<KernelTwins> twins;
    std::shared_ptr<Twin> twin;
    std::string arguments;
    std::unique_ptr<Pinpointed> pinpointed;
    std::unique_ptr<Touches> touches;
    bool usesSharedMemory = false;
    bool isInOrder = true;

    /// Its own, or that of a later command in its queue, or none. We have a reference to it.
    cl_event event = nullptr;
    bool hasOwnEvent = false;
    /// A call that waits for its queue has returned.
    bool hasEnded = false;
    /// Counts the launches as they reach their queues.
    std::uint64_t arrival = 0;

    cl_int status() const;
    protocol::SeenLaunch seen() const;
};

/// Counts launches. The lower half is never 0.
std::uint64_t nextStamp();
std::uint64_t lastStamp();

} // namespace clyde::layer
