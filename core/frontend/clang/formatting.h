#pragma once

#include "protocol/frontend_messages.h"

namespace clyde::frontend {

/// Refuses a `.clang-format` that cannot be read.
std::vector<TextEdit> format(const protocol::Format& request);

} // namespace clyde::frontend
