#pragma once

#include <string>

namespace clyde::frontend {

/// A driver's binary as text: itself if it is text, as NVIDIA's PTX is, or else LLVM's IR from the
/// bitcode in it. Empty if there is neither.
std::string disassemble(std::string_view binary);

} // namespace clyde::frontend
