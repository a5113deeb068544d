#pragma once

#include "ipc/child_process.h"
#include "ipc/codec.h"
#include "ipc/frontend_messages.h"

#include <memory>

namespace clyde {

/// The session's end of clyde-frontend, which it starts when needed, and again after a crash.
class FrontendClient {
public:
    explicit FrontendClient(const ipc::StopSignal& stop) : stop_(stop) {}

    /// Lets Clang's libraries load while the driver starts.
    void start();

    /// Refuses if Clang crashes or hangs.
    template <typename Request>
    typename Request::Reply call(Request request)
    {
        typename Request::Reply reply;
        exchange([&](ipc::Channel& channel) {
            ipc::sendMessage(channel, ipc::FrontendRequest(std::move(request)));
            reply = ipc::receiveReply<typename Request::Reply>(channel);
        });
        return reply;
    }

private:
    void exchange(const std::function<void(ipc::Channel&)>& talk);

    const ipc::StopSignal& stop_;
    std::unique_ptr<ipc::ChildProcess> process_;
};

} // namespace clyde
