#pragma once

#include "os/channel.h"

namespace clyde::runtime {

/// Answers the requests of protocol/worker_messages.h until the channel closes.
void serveWorker(os::Channel& channel);

} // namespace clyde::runtime
