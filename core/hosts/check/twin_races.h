#pragma once

#include "checks/races/race_findings.h"
#include "hosts/check/launch_context.h"

namespace clyde {

/// The race check's two runs, in a program whose launches cannot be run twice. A suspicion waits
/// for a later launch to name both sides. If none does, it stands as far as it is certain.
class TwinRaces {
public:
    explicit TwinRaces(LaunchContext& context) : context_(context) {}

    /// Returns the places of both sides.
    std::set<Location> addPairs(const protocol::Failed& notice);
    void suspect(const protocol::SeenLaunch& launch, SiteFailures failures);
    /// Once the process has ended.
    void finish();

private:
    /// Unless synchronisation by hand may rule them out.
    void addRaces(const protocol::SeenLaunch& launch, const ShadowTable& shadow,
                  std::vector<Finding> races);

    LaunchContext& context_;
    std::vector<std::pair<protocol::SeenLaunch, SiteFailures>> suspicions_;
    /// The kernels and objects whose races have been named.
    std::set<std::pair<std::string, unsigned>> explained_;
};

} // namespace clyde
