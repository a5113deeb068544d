#pragma once

#include "os/child_process.h"
#include "protocol/codec.h"
#include "protocol/worker_messages.h"

namespace clyde {

/// The driver took the worker down with it.
struct WorkerDied : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The worker was killed or cannot be reached, which is no fault of the kernel's or the driver's.
struct WorkerLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// As `WorkerDied`, where an earlier run's stray writes may be the cause.
struct WorkerWasDamaged : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The session's end of one clyde-worker. Calls throw one of those three, `Refusal`, `os::Stopped`
/// or `os::TimedOut`; after any of them the worker is spent, since some drivers refuse all work
/// then.
class WorkerClient {
public:
    /// `host` is "ssh://host", or empty for this machine.
    WorkerClient(const os::StopSignal& stop, const os::Environment& environment,
                 const std::string& host = {});

    /// `meanwhile` is done while the worker works.
    template <typename Request>
    typename Request::Reply call(Request request, std::optional<double> timeLimit = std::nullopt,
                                 const std::function<void()>& meanwhile = {})
    {
        typename Request::Reply reply;
        forgetErrors();
        exchange(timeLimit, [&](os::Channel& channel) {
            protocol::sendMessage(channel, protocol::WorkerRequest(std::move(request)));
            if (meanwhile)
                meanwhile();
            reply = protocol::receiveReply<typename Request::Reply>(channel);
        });
        return reply;
    }

    struct KernelResult {
        double ms = 0;
        std::vector<std::uint64_t> log;
        std::vector<std::uint64_t> results;
        std::optional<Size3> localSize;
        CommandTimes times;
        double compileMs = 0;
    };

    /// The time limit starts when the kernel does.
    KernelResult runKernel(protocol::RunKernel request, double timeLimit);
    protocol::Transferred upload(unsigned buffer, const Bytes& bytes);
    protocol::Transferred download(unsigned buffer, Bytes& bytes);

    std::string takePrinted() { return process_.takeOutput(); }
    /// What the driver has written to stderr since the last request was sent.
    std::string takeErrors() { return process_.takeErrors(); }
    void watchPrinted(std::function<void(std::string_view)> watch)
    {
        process_.watchOutput = std::move(watch);
    }
    bool isUsable() const { return !isSpent_ && process_.isAlive(); }
    /// The launcher that has last set up its buffers, if that is still there.
    std::weak_ptr<const void> user;
    /// What has run so far belongs to an earlier run.
    void endRun() { mayBeDamaged_ = hasRunUnguarded_; }

private:
    void forgetErrors();
    void exchange(std::optional<double> timeLimit, const std::function<void(os::Channel&)>& talk);

    os::ChildProcess process_;
    bool isLocal_;
    bool isSpent_ = false;
    bool hasRunUnguarded_ = false;
    bool mayBeDamaged_ = false;
};

} // namespace clyde
