#pragma once

#include "os/descriptor.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clyde::os {

using Environment = std::map<std::string, std::string>;

struct Spawn {
    /// The program, found as a shell would find it, and its arguments. No shell reads them.
    std::vector<std::string> words;
    /// Adds to ours.
    Environment environment;
    /// Each descriptor of the child with the one of ours that it is to be; -1 is /dev/null.
    std::map<int, int> descriptors;
    /// Lets us end all that it starts, such as a driver's linker.
    bool leadsGroup = false;
};

/// The process id. Throws `std::system_error`.
int spawn(const Spawn& request);

/// How a process ended.
struct Ending {
    /// -1 if it has not, and does not answer either.
    int status = 0;
    /// 0 if it exited.
    int signal = 0;

    int shellStatus() const { return signal != 0 ? 128 + signal : status; }
    /// By a user, or by the system when memory ran out.
    bool isFromOutside() const;
    /// "exit status 3", "Segmentation fault".
    std::string text() const;
};

Ending awaitEnding(int pid);

/// Runs a program of the user's. Ctrl+C and a request to terminate end it, and not us; a second
/// such request kills it. `meanwhile` may be empty, and must not throw.
Ending runInForeground(const Spawn& request, const std::function<void()>& meanwhile);

/// `ours` does not block.
struct Link {
    Descriptor ours;
    Descriptor childs;
};

Link makeOutputPipe();
/// Both of its ends block.
Link makeSocketPair();

} // namespace clyde::os
