#pragma once

#include "hosts/check/program_findings.h"
#include "hosts/check/twin_source.h"
#include "hosts/stack_names.h"

#include <atomic>

namespace clyde {

/// A failed call, of which only the program's ending can tell whether it counts.
struct UnsettledFailure {
    Report report;
    /// As in `protocol::Mistake`.
    bool isOpen = false;
    bool isLastCall = false;
};

/// Puts a launch or a call that the layer has seen into the terms of a report. Any thread may call
/// it.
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

    /// With the finding placed on the user's line in `stack`.
    Report reportOfHost(Finding finding, const protocol::CallStack& stack,
                        const std::vector<protocol::CallNote>& notes);
    void keep(UnsettledFailure failure);
    std::vector<UnsettledFailure> takeUnsettled() { return std::move(unsettled_); }

    const CheckRequest& request;
    const TwinSource& source;
    ProgramFindings& findings;
    std::atomic<std::uint64_t> twinsBuilt = 0;

    StackNames stacks;

private:
    std::string commandFor(const protocol::SeenLaunch& launch) const;

    /// Guards the one below.
    std::mutex mutex_;
    std::vector<UnsettledFailure> unsettled_;
};

} // namespace clyde
