#pragma once

#include "frontend/edits.h"
#include "ipc/frontend_messages.h"

namespace clyde::frontend {

/// The program with the checks of `request` written into it.
std::pair<ipc::Rewritten, EditedSource> rewrite(const Program& program, const SourceMap& map,
                                                const ipc::Rewrite& request);

} // namespace clyde::frontend
