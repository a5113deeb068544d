#pragma once

#include <string>

namespace clyde::lsp {

/// The Language Server Protocol 3.16 on stdin and stdout, until the editor ends it. Returns the
/// exit status. `device` is as `--device` takes it.
int serve(const std::string& device);

} // namespace clyde::lsp
