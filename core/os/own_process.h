#pragma once

#include <cstdint>
#include <functional>
#include <string>

// For code that is a guest in somebody else's process.
namespace clyde::os {

struct Module {
    /// Empty for code that lies in no file.
    std::string path;
    /// What the loader has added to the file's addresses.
    std::uintptr_t bias = 0;
};

Module moduleAt(std::uintptr_t address);

/// Null unless the process has loaded a library that exports it.
void* loadedSymbol(const char* name);

/// A detached thread that takes none of the process's signals.
void startQuietThread(std::function<void()> work);

int processId();
int threadId();

/// Whether reading these bytes is safe from a fault.
bool isMapped(const void* start, std::size_t size);

/// Runs `work` when this process exits, after the destructors of all its libraries; but not in a
/// fork of it. One at most.
void atVeryEnd(void (*work)());

} // namespace clyde::os
