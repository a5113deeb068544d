#pragma once

#include "data/stores/baseline.h"
#include "hosts/capture.h"

namespace clyde {

struct CheckRequest {
    /// With no folder, only what must be replayed is recorded, into the user's cache.
    CaptureRequest capture;
    /// The launches that twins check; `capture` has those that are recorded.
    CaptureFilter filter;
    /// Gives the checks, the time limit and the device. With a device or the deep check, the
    /// recorded launches are replayed, and there are no twins.
    Launch settings;
    /// Makes the launch to replay from a captured file.
    std::function<Launch(const std::string&)> load;
    /// For each twin, in seconds.
    std::optional<double> buildTimeLimit;
    std::vector<std::string> sourceRoots;
    std::vector<BaselineEntry> baseline;
    bool isStrict = false;

    // Called from any thread, but one at a time.
    /// For each site, when it is first found. The report has the finding's step and sources.
    std::function<void(const Report&, const Finding&)> onFinding;
    /// The same finding in words, for a program that asks for the errors of its parts.
    std::function<std::string(const Report&, const Finding&)> textOf;
    /// What the check is waiting for.
    std::function<void(const std::string&)> onNotice;

    Checks checks() const { return settings.checks.value_or(defaultChecks()); }
};

} // namespace clyde
