#pragma once

#include "model/finding.h"
#include "os/channel.h"

#include <variant>

namespace clyde::protocol {

/// Defined in codec.cpp for every message, so that only it compiles the serialiser.
template <typename Message>
std::string encode(const Message& message);

/// Throws `std::runtime_error` for bytes that are no such message.
template <typename Message>
Message decode(std::string_view bytes);

template <typename Message>
void sendMessage(os::Channel& channel, const Message& message)
{
    channel.sendFrame(encode(message));
}

template <typename Message>
Message receiveMessage(os::Channel& channel)
{
    return decode<Message>(channel.receiveFrame());
}

/// A helper answers with the reply, or with the reason why there is none.
template <typename Reply>
using Answer = std::variant<Finding, Reply>;

template <typename Reply>
void sendReply(os::Channel& channel, Reply reply)
{
    sendMessage(channel, Answer<Reply>(std::move(reply)));
}

/// Stands in for any reply, since the finding is the first alternative of every `Answer`.
void sendRefusal(os::Channel& channel, const Finding& finding);

constexpr int abandonedStatus = 65;

/// Refuses from a place that cannot be unwound, such as inside Clang: the helper exits with
/// `abandonedStatus`, and leaves an `Answer<Done>` on its stdout.
[[noreturn]] void abandonRequest(const Finding& finding);

template <typename Reply>
Reply receiveReply(os::Channel& channel)
{
    auto answer = receiveMessage<Answer<Reply>>(channel);
    if (auto* finding = std::get_if<Finding>(&answer))
        throw Refusal(std::move(*finding));
    return std::get<Reply>(std::move(answer));
}

/// Answers requests until the channel closes. `handle` sends the reply itself, or throws `Refusal`.
template <typename Request, typename Handler>
void serve(os::Channel& channel, Handler&& handle)
{
    try {
        for (;;) {
            const auto request = receiveMessage<Request>(channel);
            try {
                std::visit(handle, request);
            } catch (const Refusal& refusal) {
                sendRefusal(channel, refusal.finding);
            }
        }
    } catch (const os::ChannelClosed&) {
        return;
    }
}

} // namespace clyde::protocol
