#include "connection.h"

#include "layer.h"
#include "os/local_socket.h"

#include <mutex>

namespace clyde::layer {
namespace {

/// Connects at its first use, so that a process may fork between loading OpenCL and using it.
class Line {
public:
    void use(const std::function<void(os::Channel&)>& exchange)
    {
        const std::lock_guard lock(mutex_);
        if (!channel_)
            channel_.emplace(os::connectTo(layer().paths.folder()));
        exchange(*channel_);
    }

private:
    std::mutex mutex_;
    std::optional<os::Channel> channel_;
};

Line& notices()
{
    static auto* const line = new Line;
    return *line;
}

} // namespace

void talk(const std::function<void(os::Channel&)>& exchange)
{
    static auto* const requests = new Line;
    requests->use(exchange);
}

void tell(const protocol::LayerMessage& notice)
{
    try {
        notices().use([&](os::Channel& channel) { protocol::sendMessage(channel, notice); });
    } catch (const std::exception&) {
        // The program has outlived its check.
        return;
    }
}

protocol::PartEnded askAfterNotices(protocol::EndPart request)
{
    protocol::PartEnded reply;
    notices().use([&](os::Channel& channel) {
        protocol::sendMessage(channel, protocol::LayerMessage(request));
        reply = protocol::receiveReply<protocol::PartEnded>(channel);
    });
    return reply;
}

void leaveOut(const std::string& kernel, const std::string& reason, const std::string& part)
{
    static std::mutex mutex;
    static auto* const said = new std::set<std::string>;
    if (const std::lock_guard lock(mutex); !said->insert(kernel + reason + part).second)
        return;
    tell(protocol::LeftOut{kernel, reason, part});
}

} // namespace clyde::layer
