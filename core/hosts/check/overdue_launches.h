#pragma once

#include "hosts/check/launch_context.h"

namespace clyde {

/// The launches of one process that have run for long. A slow launch is no error, so one is ended
/// only if a loop of it cannot end, or if the user has set the time limit.
class OverdueLaunches {
public:
    explicit OverdueLaunches(LaunchContext& context) : context_(context) {}

    /// True if it has become a finding, and the process is to be ended.
    bool take(const protocol::StillRunning& notice);
    void end(std::uint32_t stamp) { running_.erase(stamp); }
    /// Once the process has ended.
    void finish();

private:
    struct Running {
        protocol::SeenLaunch launch;
        Finding finding;
        double seconds = 0;
        bool cannotEnd = false;
    };

    Running describe(const protocol::StillRunning& notice) const;

    LaunchContext& context_;
    std::map<std::uint32_t, Running> running_;
};

} // namespace clyde
