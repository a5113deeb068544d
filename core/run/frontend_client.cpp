#include "run/frontend_client.h"

#include "model/text.h"
#include "protocol/worker_messages.h"

#include <fmt/core.h>

namespace clyde {

void FrontendClient::start()
{
    if (process_ && process_->isAlive())
        return;
    ++reading_;
    process_ =
        std::make_unique<os::ChildProcess>(std::vector<std::string>{"clyde-frontend"}, stop_);
}

void FrontendClient::exchange(const std::function<void(os::Channel&)>& talk)
{
    constexpr double patienceSeconds = 120;
    // One that has died since the last request took the program with it, so a new one would not do.
    if (!process_)
        start();
    Finding problem{FindingKind::Build};
    try {
        process_->setTimeLimit(patienceSeconds);
        return talk(process_->channel());
    } catch (const os::Stopped&) {
        process_.reset();
        throw;
    } catch (const os::TimedOut&) {
        problem.message =
            fmt::format("Clang did not finish reading the source in {} s", patienceSeconds);
    } catch (const os::ChannelClosed&) {
        const os::Ending ending = process_->end();
        problem.message = trim(fmt::format("Clang stopped while it read the source ({}). {}",
                                           ending.text(), excerpt(process_->takeErrors(), 300)));
        problem.advice =
            ending.isFromOutside()
                ? "Run again."
                : "Look for an expression or a statement that is nested many thousands deep.";
        if (ending.status == protocol::abandonedStatus)
            problem = std::get<Finding>(
                protocol::decode<protocol::Answer<protocol::Done>>(process_->takeOutput()));
    }
    process_.reset();
    throw Refusal(std::move(problem));
}

} // namespace clyde
