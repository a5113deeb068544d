#include "hosts/check/twin_service.h"

namespace clyde {

TwinService::TwinService(const CheckRequest& request, ProgramFindings& findings,
                         const std::string& folder, TwinOutcome& outcome)
    : outcome_(outcome), source_(request, stop_), builds_(request, source_, findings, stop_),
      context_(request, source_, findings), listener_(folder), accepter_([this] { acceptAll(); })
{
}

TwinService::~TwinService()
{
    stop_.raise();
    accepter_.join();
    outcome_.toReplay = source_.kernelsToReplay();
    outcome_.twins = context_.twinsBuilt;
}

void TwinService::acceptAll()
{
    while (os::Descriptor socket = listener_.accept(stop_)) {
        connections_.remove_if([](Connection& old) {
            if (old.hasEnded)
                old.thread.join();
            return !old.thread.joinable();
        });
        Connection& connection = connections_.emplace_back(std::move(socket));
        connection.thread = std::thread([this, &connection] {
            if (serveProcess(connection.channel, source_, builds_, context_))
                outcome_.hasKilled = true;
            // Or its process would wait for ever for an answer.
            os::hangUp(connection.channel.descriptor());
            connection.hasEnded = true;
        });
    }
    for (Connection& connection : connections_)
        os::hangUp(connection.channel.descriptor());
    for (Connection& connection : connections_)
        connection.thread.join();
}

} // namespace clyde
