#pragma once

#include "hosts/check/program_findings.h"
#include "hosts/check/twin_source.h"
#include "run/device_pool.h"

#include <condition_variable>
#include <thread>

namespace clyde {

/// Tells which twins are taking long to build. A build inside the program cannot be stopped, so one
/// that may be slow is made in a worker, under a time limit, and the layer loads its binary.
class TwinBuilds {
public:
    TwinBuilds(const CheckRequest& request, const TwinSource& source, ProgramFindings& findings,
               const os::StopSignal& stop);
    TwinBuilds(const TwinBuilds&) = delete;
    TwinBuilds& operator=(const TwinBuilds&) = delete;
    ~TwinBuilds();

    protocol::BuildPrepared answer(const protocol::PrepareBuild& request);
    void end(const std::string& twin);

private:
    using Clock = std::chrono::steady_clock;
    struct Build {
        std::string kernel;
        Clock::time_point start;
        Clock::time_point nextNotice;
    };

    /// Returns why the twin is not to be used, if that is so.
    std::string buildInWorker(const LaunchedKernel& kernel, const CheckedTwin& twin);
    void tellOfSlowOnes();

    const CheckRequest& request_;
    const TwinSource& source_;
    ProgramFindings& findings_;

    const os::StopSignal& stop_;

    /// Guards the three below.
    std::mutex building_;
    /// It goes when idle, since a worker holds some of the device's memory.
    std::optional<DevicePool> pool_;
    Clock::time_point lastUsed_;
    std::map<std::string, std::string> problems_;

    /// Guards the two below.
    std::mutex mutex_;
    std::map<std::string, Build> running_;
    bool isOver_ = false;
    std::condition_variable hasEnded_;
    std::thread teller_;
};

} // namespace clyde
