#pragma once

#include "frontend/instrument/item_state.h"

namespace clyde::frontend {

/// Gives each work-item `__clyde_look`, the state of look.cl, with what the host has asked in it.
/// `code` is the look's own OpenCL C, and `frameOf` what else a kernel does at its start and end.
void addLookState(Rewriting& rewriting, std::string_view code,
                  const std::function<KernelFrame(const Function&)>& frameOf = {});

} // namespace clyde::frontend
