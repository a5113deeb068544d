#include "run/worker_client.h"

#include "model/text.h"
#include "os/relay.h"

#include <fmt/core.h>

namespace clyde {

WorkerClient::WorkerClient(const os::StopSignal& stop, const os::Environment& environment,
                           const std::string& host)
    : process_(host.empty() ? std::vector<std::string>{"clyde-worker"}
                            : std::vector<std::string>{"clyde-worker", "--connect", host},
               stop, environment),
      isLocal_(host.empty())
{
}

void WorkerClient::forgetErrors()
{
    // One that has ended already has its last words there.
    if (process_.isAlive())
        process_.takeErrors();
}

void WorkerClient::exchange(std::optional<double> timeLimit,
                            const std::function<void(os::Channel&)>& talk)
{
    isSpent_ = true;
    process_.setTimeLimit(timeLimit);
    try {
        talk(process_.channel());
    } catch (const os::ChannelClosed&) {
        const os::Ending ending = process_.end();
        const std::string errors = process_.takeErrors();
        const std::string lastWords = excerpt(split(trim(errors), '\n').back(), 500);
        if (ending.status == os::connectionFailure)
            throw WorkerLost(lastWords);
        if (contains(errors, protocol::outOfMemoryMark))
            throw WorkerLost("The driver ran out of memory. Use smaller buffers or fewer checks, "
                             "or raise the limit that `ulimit -v` shows");
        if (ending.isFromOutside())
            throw WorkerLost(
                fmt::format("clyde-worker was ended from outside ({}), by a user or for lack of "
                            "memory. Run again, perhaps with smaller buffers",
                            ending.text()));
        const std::string cause = ending.text() + (lastWords.empty() ? "" : ": " + lastWords);
        if (mayBeDamaged_)
            throw WorkerWasDamaged(cause);
        throw WorkerDied(cause);
    }
    isSpent_ = false;
}

WorkerClient::KernelResult WorkerClient::runKernel(protocol::RunKernel request, double timeLimit)
{
    hasRunUnguarded_ = hasRunUnguarded_ || !request.isGuarded;
    call(std::move(request));
    KernelResult result;
    exchange(timeLimit, [&](os::Channel& channel) {
        protocol::Ran ran;
        try {
            ran = protocol::receiveReply<protocol::Ran>(channel);
        } catch (const Refusal& refusal) {
            // The launch was accepted, so this is a GPU's way to say that the kernel crashed.
            throw WorkerDied(refusal.what());
        }
        process_.setTimeLimit(std::nullopt);
        result.ms = ran.kernelMs;
        result.log.resize(ran.logWords);
        channel.receiveBytes(std::as_writable_bytes(std::span(result.log)));
        result.results.resize(ran.resultWords);
        channel.receiveBytes(std::as_writable_bytes(std::span(result.results)));
        result.localSize = ran.localSize;
        result.times = ran.times;
        result.compileMs = ran.compileMs;
    });
    return result;
}

protocol::Transferred WorkerClient::upload(unsigned buffer, const Bytes& bytes)
{
    if (isLocal_ && bytes.place() != nullptr)
        return call(protocol::CopyShared{buffer, *bytes.place(), true});
    call(protocol::Upload{buffer});
    protocol::Transferred done;
    exchange(std::nullopt, [&](os::Channel& channel) {
        channel.sendBytes(bytes.span());
        done = protocol::receiveReply<protocol::Transferred>(channel);
    });
    return done;
}

protocol::Transferred WorkerClient::download(unsigned buffer, Bytes& bytes)
{
    if (isLocal_ && bytes.place() != nullptr)
        return call(protocol::CopyShared{buffer, *bytes.place(), false});
    const protocol::Transferred done = call(protocol::Download{buffer, isLocal_});
    exchange(std::nullopt, [&](os::Channel& channel) {
        const bool hasThem = isLocal_ && process_.readMemory(done.address, bytes.span());
        if (isLocal_)
            channel.sendFrame(hasThem ? "" : "send");
        if (!hasThem)
            channel.receiveBytes(bytes.span());
    });
    return done;
}

} // namespace clyde
