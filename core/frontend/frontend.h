#pragma once

#include "ipc/channel.h"

namespace clyde::frontend {

/// Answers the requests of ipc/frontend_messages.h until the channel closes.
void serveFrontend(ipc::Channel& channel);

} // namespace clyde::frontend
