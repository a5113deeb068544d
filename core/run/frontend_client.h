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
        auto answer = protocol::decode<protocol::Answer<typename Request::Reply>>(
            answerTo(protocol::FrontendRequest(std::move(request))));
        if (auto* finding = std::get_if<Finding>(&answer)) {
            last_.clear();
            throw Refusal(std::move(*finding));
        }
        return std::get<typename Request::Reply>(std::move(answer));
    }

    /// Changes whenever the front end lets go of the program that it has read.
    std::uint64_t reading() const { return reading_; }

private:
    struct Exchange {
        std::string request;
        std::string answer;
    };

    /// A launch that runs again unchanged gets its answers from `last_`.
    std::string answerTo(const protocol::FrontendRequest& request);
    std::string ask(const std::string& request);

    const os::StopSignal& stop_;
    std::unique_ptr<os::ChildProcess> process_;
    std::uint64_t reading_ = 0;
    /// Of each kind of request. Only the last can be given again, since the front end's state is
    /// what that one has left.
    std::map<std::size_t, Exchange> last_;
};

} // namespace clyde
