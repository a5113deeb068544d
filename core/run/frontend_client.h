#pragma once

#include "os/child_process.h"
#include "protocol/codec.h"
#include "protocol/frontend_messages.h"

#include <memory>

namespace clyde {

/// The session's end of clyde-frontend, which it starts when needed, and again after a crash.
class FrontendClient {
public:
    explicit FrontendClient(const os::StopSignal& stop) : stop_(stop) {}

    /// Before a new program's first request. Clang's libraries then load while the driver starts.
    void start();

    /// Refuses if Clang crashes or hangs.
    template <typename Request>
    typename Request::Reply call(Request request)
    {
        typename Request::Reply reply;
        if constexpr (std::is_same_v<Request, protocol::Analyse>)
            ++reading_;
        exchange([&](os::Channel& channel) {
            protocol::sendMessage(channel, protocol::FrontendRequest(std::move(request)));
            reply = protocol::receiveReply<typename Request::Reply>(channel);
        });
        return reply;
    }

    /// Changes whenever the front end lets go of the program that it has read.
    std::uint64_t reading() const { return reading_; }

private:
    void exchange(const std::function<void(os::Channel&)>& talk);

    const os::StopSignal& stop_;
    std::unique_ptr<os::ChildProcess> process_;
    std::uint64_t reading_ = 0;
};

} // namespace clyde
