#pragma once

#include "os/channel.h"
#include "os/local_socket.h"

#include <atomic>
#include <list>
#include <thread>

namespace clyde {

/// Serves the layer in every process of a program, each channel on a thread of its own.
class LayerService {
public:
    /// `serve` returns when its channel has closed.
    LayerService(const std::string& folder, os::StopSignal& stop,
                 std::function<void(os::Channel&)> serve);
    LayerService(const LayerService&) = delete;
    LayerService& operator=(const LayerService&) = delete;
    /// Raises `stop`, and takes in all that has been sent. A process that lives on is left alone.
    ~LayerService();

private:
    struct Connection {
        explicit Connection(os::Descriptor socket) : channel(std::move(socket)) {}

        os::Channel channel;
        std::atomic<bool> hasEnded = false;
        std::thread thread;
    };

    void acceptAll();

    os::StopSignal& stop_;
    std::function<void(os::Channel&)> serve_;
    os::Listener listener_;
    /// Belongs to the thread that accepts.
    std::list<Connection> connections_;
    std::thread accepter_;
};

} // namespace clyde
