#pragma once

#include "protocol/host_messages.h"
#include "run/frontend_client.h"

#include <filesystem>
#include <mutex>

namespace clyde {

/// Gives the functions and the lines of a program's stacks. Any thread may call it.
class StackNames {
public:
    std::vector<HostFrame> framesOf(const protocol::CallStack& stack);

private:
    /// Guards all below. Stacks are named also after the program has ended, so nothing raises the
    /// signal.
    std::mutex mutex_;
    os::StopSignal never_;
    FrontendClient symbols_{never_};
    std::map<std::pair<std::string, std::uint64_t>, std::vector<HostFrame>> known_;
};

/// Relative to the working folder if it lies below that.
std::string shortPath(const std::filesystem::path& path);

} // namespace clyde
