#pragma once

#include "hosts/check/program_findings.h"
#include "hosts/check/twin_source.h"

#include <atomic>

namespace clyde {

/// Puts a launch that the layer has seen into the terms of a report. Any thread may call it.
class LaunchContext {
public:
    LaunchContext(const CheckRequest& request, const TwinSource& source, ProgramFindings& findings)
        : request(request), source(source), findings(findings)
    {
    }

    StepReport stepOf(const protocol::SeenLaunch& launch) const;

    /// Gives the findings their launch, its host stack and advice that fits its arguments, and adds
    /// them as `ProgramFindings::add` does.
    std::optional<std::size_t> add(const protocol::SeenLaunch& launch, std::vector<Finding> found,
                                   std::vector<Note> unchecked = {});
    /// What holds for all launches of a twin.
    void add(const protocol::TwinInUse& use);

    const CheckRequest& request;
    const TwinSource& source;
    ProgramFindings& findings;
    std::atomic<std::uint64_t> twinsBuilt = 0;

private:
    std::vector<HostFrame> framesOf(const protocol::CallStack& stack);
    std::string commandFor(const protocol::SeenLaunch& launch) const;

    /// Guards all below. Stacks are named also after the program has ended, so nothing raises the
    /// signal.
    std::mutex mutex_;
    os::StopSignal never_;
    FrontendClient symbols_{never_};
};

} // namespace clyde
