#pragma once

namespace clyde::layer {

/// When this process exits, and all its destructors have run, it tells what has piled up.
void tellLeaksAtExit();

} // namespace clyde::layer
