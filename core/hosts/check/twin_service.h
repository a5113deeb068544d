#pragma once

#include "hosts/check/process_check.h"
#include "hosts/layer_service.h"

namespace clyde {

/// What is known once the service has ended, besides the findings.
struct TwinOutcome {
    /// It has ended a process, for a launch that did not end.
    std::atomic<bool> hasKilled = false;
    /// The kernels that can have no twin, but that a replay can check.
    std::set<std::string> toReplay;
    /// How many twins were built, or loaded from the cache.
    std::uint64_t twins = 0;
    std::vector<UnsettledFailure> failures;
};

/// Answers a checked program's processes, and takes their findings.
class TwinService {
public:
    TwinService(const CheckRequest& request, ProgramFindings& findings, const std::string& folder,
                TwinOutcome& outcome);
    TwinService(const TwinService&) = delete;
    TwinService& operator=(const TwinService&) = delete;
    /// A process that lives on runs its own kernels from then on.
    ~TwinService();

private:
    TwinOutcome& outcome_;
    os::StopSignal stop_;
    TwinSource source_;
    TwinBuilds builds_;
    LaunchContext context_;
    LaunchFootprints footprints_;
    std::optional<LayerService> service_;
};

} // namespace clyde
