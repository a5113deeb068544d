#pragma once

#include "model/array.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clyde::ipc {

/// The path of a program that is installed in the same folder as this one.
std::string programBeside(const std::string& name);

/// Becomes `program`. Returns only if it cannot be started.
void replaceProcess(const std::string& program, std::vector<std::string> arguments);

/// Empty if it is not set.
std::string environmentVariable(const char* name);

bool hasDisplay();
bool errorsGoToTerminal();

/// The width of the terminal that stdout is, if it is one.
std::optional<unsigned> terminalWidth();

/// The files through which the ICD loader finds drivers.
std::vector<std::string> installedDriverFiles();

/// Clang recurses once for each level of an expression, and generated code has thousands.
void allowDeepRecursion();

/// Makes the first write to a large block several times faster.
void adviseHugePages(std::span<std::byte> memory);

/// Zeroed memory that is about to be filled.
Bytes allocateForFilling(std::size_t size);

} // namespace clyde::ipc
