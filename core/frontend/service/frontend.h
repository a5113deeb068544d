#pragma once

#include "os/channel.h"

namespace clyde::frontend {

/// Answers the requests of protocol/frontend_messages.h until the channel closes.
void serveFrontend(os::Channel& channel);

} // namespace clyde::frontend
