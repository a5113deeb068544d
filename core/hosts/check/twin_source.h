#pragma once

#include "hosts/check/check_request.h"
#include "hosts/check/twin_cache.h"
#include "run/frontend_client.h"

#include <mutex>

namespace clyde {

/// A kernel that a running program has launched.
struct LaunchedKernel : CheckedKernel {
    Device device;
};

/// Answers the layer's questions for twins, from the cache or else with the front end. Any thread
/// may call it, and what it gives by reference stays.
class TwinSource {
public:
    TwinSource(const CheckRequest& request, const os::StopSignal& stop)
        : request_(request), frontend_(stop)
    {
    }

    protocol::KernelOffer answer(const protocol::DescribeKernel& request);
    protocol::TwinOffer answer(const protocol::AskTwin& request);

    const LaunchedKernel& kernel(const std::string& id) const;
    const CheckedTwin& twin(const std::string& id) const;
    /// By name.
    std::set<std::string> kernelsToReplay() const;

private:
    CheckedKernel read(const protocol::DescribeKernel& request, const std::string& deviceKey);
    protocol::Analysis analyse(const protocol::Analyse& request, const std::string& id);
    protocol::Rewrite rewriteFor(const protocol::AskTwin& request, const LaunchedKernel& kernel);
    TwinCondition make(const protocol::AskTwin& request, const LaunchedKernel& kernel);
    bool load(const std::string& twin);

    const CheckRequest& request_;
    TwinCache cache_;

    /// Guards the front end and the conditions.
    std::mutex making_;
    FrontendClient frontend_;
    /// The kernel whose program the front end holds.
    std::string analysed_;
    std::map<std::string, std::vector<TwinCondition>> conditions_;

    /// Guards these two, and is never held for long.
    mutable std::mutex mutex_;
    std::map<std::string, LaunchedKernel> kernels_;
    std::map<std::string, CheckedTwin> twins_;
};

} // namespace clyde
