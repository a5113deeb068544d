#pragma once

#include "ipc/channel.h"

namespace clyde::runtime {

/// Answers the requests of ipc/worker_messages.h until the channel closes.
void serveWorker(ipc::Channel& channel);

} // namespace clyde::runtime
