#pragma once

#include "model/remote.h"
#include "os/channel.h"

// A worker on another machine, which the session cannot tell from a local one:
//
//     session - clyde-worker --connect - ssh - clyde-worker --stdio - clyde-worker
//
// ssh keeps no order between stdout and stderr, and a kernel's printed text must come before the
// reply that ends its run. So all that the worker says travels in tagged packets on one stream. The
// far relay outlives a crash of the worker, to say how it ended, and ends it if the line is lost.
namespace clyde::os {

/// The near relay's exit status when the fault is the connection's. Its last line says why.
constexpr int connectionFailure = 75;

[[noreturn]] void relayToHost(const RemoteAddress& address, const Channel& session);
void relayFromStandardStreams();

} // namespace clyde::os
