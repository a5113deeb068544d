#pragma once

#include "hosts/check/process_check.h"
#include "os/local_socket.h"

#include <list>

namespace clyde {

/// What is known once the service has ended, besides the findings.
struct TwinOutcome {
    /// It has ended a process, for a launch that did not end.
    std::atomic<bool> hasKilled = false;
    /// The kernels that can have no twin, but that a replay can check.
    std::set<std::string> toReplay;
    /// How many twins were built, or loaded from the cache.
    std::uint64_t twins = 0;
};

/// Serves the layer in every process of a program, each channel on a thread of its own.
class TwinService {
public:
    TwinService(const CheckRequest& request, ProgramFindings& findings, const std::string& folder,
                TwinOutcome& outcome);
    TwinService(const TwinService&) = delete;
    TwinService& operator=(const TwinService&) = delete;
    /// Takes in all that has been sent. A process that lives on runs its own kernels from then on.
    ~TwinService();

private:
    struct Connection {
        explicit Connection(os::Descriptor socket) : channel(std::move(socket)) {}

        os::Channel channel;
        std::atomic<bool> hasEnded = false;
        std::thread thread;
    };

    void acceptAll();

    TwinOutcome& outcome_;
    os::StopSignal stop_;
    TwinSource source_;
    TwinBuilds builds_;
    LaunchContext context_;
    os::Listener listener_;
    /// Belongs to the thread that accepts.
    std::list<Connection> connections_;
    std::thread accepter_;
};

} // namespace clyde
