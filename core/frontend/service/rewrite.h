#pragma once

#include "frontend/instrument/edits.h"
#include "frontend/rehearsal/launch_proofs.h"
#include "protocol/frontend_messages.h"

namespace clyde::frontend {

/// The program with the checks of `request` written into it.
std::pair<protocol::Rewritten, EditedSource> rewrite(const Program& program, const SourceMap& map,
                                                     const protocol::Rewrite& request,
                                                     const LaunchProofs& proved);

} // namespace clyde::frontend
