#include "session/frontend_client.h"

#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

void FrontendClient::start()
{
    if (!process_ || !process_->isAlive())
        process_ =
            std::make_unique<ipc::ChildProcess>(std::vector<std::string>{"clyde-frontend"}, stop_);
}

void FrontendClient::exchange(const std::function<void(ipc::Channel&)>& talk)
{
    constexpr double patienceSeconds = 120;
    start();
    std::string problem;
    try {
        process_->setTimeLimit(patienceSeconds);
        return talk(process_->channel());
    } catch (const ipc::Stopped&) {
        process_.reset();
        throw;
    } catch (const ipc::TimedOut&) {
        problem = fmt::format("Clang did not finish reading the source in {} s", patienceSeconds);
    } catch (const ipc::ChannelClosed&) {
        const std::string ending = process_->end().text();
        problem = fmt::format("Clang stopped while it read the source ({}). {}", ending,
                              excerpt(process_->takeErrors(), 300));
    }
    process_.reset();
    throw Refusal(Finding{FindingKind::Build, std::string(trim(problem))});
}

} // namespace clyde
