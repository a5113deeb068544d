#pragma once

#include "model/array.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clyde::os {

/// The path of a program that is installed in the same folder as this one.
std::string programBeside(const std::string& name);

/// A file of Clyde's that is beside this program, or in `lib/clyde` of the prefix that it is
/// installed in. Throws if it is missing.
std::string helperFile(const std::string& name);

/// Becomes `program`. Returns only if it cannot be started.
void replaceProcess(const std::string& program, std::vector<std::string> arguments);

/// Empty if it is not set.
std::string environmentVariable(const char* name);

/// Sets an environment variable while it lives, unless the user has set it.
class TemporaryVariable {
public:
    TemporaryVariable(const std::string& name, const char* value);
    TemporaryVariable(const TemporaryVariable&) = delete;
    TemporaryVariable& operator=(const TemporaryVariable&) = delete;
    ~TemporaryVariable();

private:
    /// Empty if it was not set here.
    std::string name_;
};

/// Clyde's folder `name` among the user's data, or among what can be made again. Not created.
std::string userDataFolder(const std::string& name);
std::string userCacheFolder(const std::string& name);

/// While it lives, Ctrl+C calls `stop`, which must be safe in a signal handler.
class InterruptHandler {
public:
    explicit InterruptHandler(std::function<void()> stop);
    InterruptHandler(const InterruptHandler&) = delete;
    InterruptHandler& operator=(const InterruptHandler&) = delete;
    ~InterruptHandler();
};

bool hasDisplay();
bool errorsGoToTerminal();

/// The width of the terminal that stdout is, if it is one.
std::optional<unsigned> terminalWidth();

/// Clang recurses once for each level of an expression, and generated code has thousands.
void allowDeepRecursion();

/// Makes the first write to a large block several times faster.
void adviseHugePages(std::span<std::byte> memory);

/// Zeroed memory that is about to be filled.
Bytes allocateForFilling(std::size_t size);

} // namespace clyde::os
