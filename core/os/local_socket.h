#pragma once

#include "os/descriptor.h"

#include <string>

// A socket in a folder, which only its owner can reach.
namespace clyde::os {

class Listener {
public:
    explicit Listener(const std::string& folder);

    /// Waits. Once `stop` is raised it gives those that have connected already, and then none.
    Descriptor accept(const StopSignal& stop) const;

private:
    Descriptor socket_;
};

/// Throws if nothing listens there.
Descriptor connectTo(const std::string& folder);

/// Closes it for both ends. What has arrived can still be read.
void hangUp(int socket);

/// The process at the other end.
void killPeer(int socket);

} // namespace clyde::os
