#include "hosts/check/twin_service.h"

namespace clyde {

TwinService::TwinService(const CheckRequest& request, ProgramFindings& findings,
                         const std::string& folder, TwinOutcome& outcome)
    : outcome_(outcome), source_(request, stop_), builds_(request, source_, findings, stop_),
      context_(request, source_, findings), footprints_(source_)
{
    service_.emplace(folder, stop_, [this](os::Channel& channel) {
        if (serveProcess(channel, source_, builds_, context_, footprints_))
            outcome_.hasKilled = true;
    });
}

TwinService::~TwinService()
{
    service_.reset();
    outcome_.toReplay = source_.kernelsToReplay();
    outcome_.twins = context_.twinsBuilt;
    outcome_.failures = context_.takeUnsettled();
}

} // namespace clyde
