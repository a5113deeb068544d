#pragma once

#include "protocol/codec.h"
#include "protocol/twin_messages.h"

// The layer's end of its channels to `clyde check`. Any thread may use them.
namespace clyde::layer {

/// Throws once `clyde check` has gone.
void talk(const std::function<void(os::Channel&)>& exchange);

template <typename Request>
typename Request::Reply ask(Request request)
{
    typename Request::Reply reply;
    talk([&](os::Channel& channel) {
        protocol::sendMessage(channel, protocol::LayerMessage(std::move(request)));
        reply = protocol::receiveReply<typename Request::Reply>(channel);
    });
    return reply;
}

/// When it returns, the notice is safe from a crash of this process.
void tell(const protocol::LayerMessage& notice);

/// Waits until all notices have been taken. Throws once `clyde check` has gone.
protocol::PartEnded askAfterNotices(protocol::EndPart request);

/// Says each thing once. With no `part`, the whole launch is left out.
void leaveOut(const std::string& kernel, const std::string& reason, const std::string& part = {});

} // namespace clyde::layer
