#pragma once

#include "host_stack.h"

namespace clyde::layer {

/// Empty unless Python 3.9 or later runs this thread.
std::vector<ScriptFrame> pythonStack();

/// The file of the interpreter's own code.
std::string pythonModule();

} // namespace clyde::layer
