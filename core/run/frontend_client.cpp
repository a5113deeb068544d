#include "run/frontend_client.h"

#include "model/text.h"
#include "os/files.h"
#include "protocol/worker_messages.h"

#include <fmt/core.h>

namespace clyde {
namespace {

/// Never for a source that includes files: a new file may have taken the place of one.
bool isUpToDate(const protocol::Analyse& request, const std::string& answer)
{
    const auto sources =
        std::get<protocol::Analysis>(protocol::decode<protocol::Answer<protocol::Analysis>>(answer))
            .sources;
    try {
        return sources.size() == 1 && !contains(sources.begin()->second, "include") &&
               (request.unsavedText.contains(request.source) ||
                os::readTextFile(request.source).utf8 == sources.begin()->second);
    } catch (const Refusal&) {
        return false;
    }
}

} // namespace

void FrontendClient::start()
{
    if (process_ && process_->isAlive())
        return;
    ++reading_;
    last_.clear();
    process_ =
        std::make_unique<os::ChildProcess>(std::vector<std::string>{"clyde-frontend"}, stop_);
}

std::string FrontendClient::answerTo(const protocol::FrontendRequest& request)
{
    using namespace protocol;
    std::string bytes = encode(request);
    const auto* analyse = std::get_if<Analyse>(&request);
    if (const auto last = last_.find(request.index());
        process_ && last != last_.end() && last->second.request == bytes &&
        (analyse == nullptr || isUpToDate(*analyse, last->second.answer)))
        return last->second.answer;

    const bool keepsProgram = std::holds_alternative<Rewrite>(request) ||
                              std::holds_alternative<MeasureExtents>(request) ||
                              std::holds_alternative<FindDivergence>(request) ||
                              std::holds_alternative<LocateLog>(request);
    if (!keepsProgram)
        last_.clear();
    reading_ += analyse != nullptr ? 1 : 0;
    std::string answer = ask(bytes);
    if ((keepsProgram && !std::holds_alternative<LocateLog>(request)) || analyse != nullptr)
        last_[request.index()] = {std::move(bytes), answer};
    return answer;
}

std::string FrontendClient::ask(const std::string& request)
{
    constexpr double patienceSeconds = 120;
    // One that has died since the last request took the program with it, so a new one would not do.
    if (!process_)
        start();
    Finding problem{FindingKind::Build};
    try {
        process_->setTimeLimit(patienceSeconds);
        process_->channel().sendFrame(request);
        return process_->channel().receiveFrame();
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
