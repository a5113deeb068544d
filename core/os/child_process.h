#pragma once

#include "os/channel.h"
#include "os/spawn.h"

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace clyde::os {

struct Stopped : std::exception {
    const char* what() const noexcept override { return "stopped"; }
};

struct TimedOut : std::exception {
    const char* what() const noexcept override { return "timed out"; }
};

/// A helper program, with a channel to it and its captured output. Waits on the channel throw
/// `Stopped`, `TimedOut` or `ChannelClosed`, after which the helper is of no further use.
class ChildProcess {
public:
    /// Printed output beyond this is dropped, and `takeOutput` says how much.
    static constexpr std::size_t outputLimit = 16U << 20U;

    /// `words` are the helper's name and its arguments; `environment` adds to ours.
    ChildProcess(std::vector<std::string> words, const StopSignal& stop,
                 const Environment& environment = {});
    /// For a program that is not Clyde's.
    ChildProcess(const StopSignal& stop, Spawn request);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    Channel& channel() { return *channel_; }

    /// From now; nothing waits for ever.
    void setTimeLimit(std::optional<double> seconds);

    /// What it has written to stdout, or to stderr, since the last call.
    std::string takeOutput();
    std::string takeErrors();

    /// False where the system does not let one process read another's memory.
    bool readMemory(std::uint64_t address, std::span<std::byte> bytes) const;

    /// False if it has died while idle.
    bool isAlive() const;

    /// Ends it and all that it started.
    Ending end() const;

    /// Sees what it writes to stdout, as that arrives during a wait.
    std::function<void(std::string_view)> watchOutput;

private:
    struct Capture {
        Descriptor pipe;
        std::string text;
        std::uint64_t dropped = 0;

        void drain();
    };

    void wait(bool forWriting);
    void drainOutput();

    const StopSignal& stop_;
    int pid_ = -1;
    std::optional<Channel> channel_;
    Capture output_;
    Capture errors_;
    std::optional<std::chrono::steady_clock::time_point> deadline_;
};

} // namespace clyde::os
