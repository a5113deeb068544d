#include "hosts/layer_service.h"

namespace clyde {

LayerService::LayerService(const std::string& folder, os::StopSignal& stop,
                           std::function<void(os::Channel&)> serve)
    : stop_(stop), serve_(std::move(serve)), listener_(folder), accepter_([this] { acceptAll(); })
{
}

LayerService::~LayerService()
{
    stop_.raise();
    accepter_.join();
}

void LayerService::acceptAll()
{
    while (os::Descriptor socket = listener_.accept(stop_)) {
        connections_.remove_if([](Connection& old) {
            if (old.hasEnded)
                old.thread.join();
            return !old.thread.joinable();
        });
        Connection& connection = connections_.emplace_back(std::move(socket));
        connection.thread = std::thread([this, &connection] {
            serve_(connection.channel);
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
