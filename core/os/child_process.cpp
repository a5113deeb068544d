#include "os/child_process.h"

#include "model/text.h"
#include "os/system.h"

#include <algorithm>
#include <array>
#include <csignal>

#include <fmt/core.h>
#include <poll.h>

#include <sys/uio.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace clyde::os {
namespace {

using Clock = std::chrono::steady_clock;

/// True once the process has ended; it stays a zombie, so that its id is not yet reused.
bool endsWithin(int pid, std::chrono::milliseconds patience, siginfo_t& info)
{
    for (const auto deadline = Clock::now() + patience;;) {
        info.si_pid = 0;
        if (waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            info.si_pid != 0)
            return true;
        if (Clock::now() >= deadline)
            return false;
        std::this_thread::sleep_for(std::chrono::microseconds(300));
    }
}

std::vector<std::string> withHelperFound(std::vector<std::string> words)
{
    words.at(0) = helperFile(words.at(0));
    return words;
}

} // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, const StopSignal& stop,
                           const Environment& environment)
    : ChildProcess(stop, {withHelperFound(std::move(words)), environment})
{
}

ChildProcess::ChildProcess(const StopSignal& stop, Spawn request) : stop_(stop)
{
    Link socket = makeSocketPair();
    Link output = makeOutputPipe();
    Link errors = makeOutputPipe();
    channel_.emplace(std::move(socket.ours), [this](bool forWriting) { wait(forWriting); });
    output_.pipe = std::move(output.ours);
    errors_.pipe = std::move(errors.ours);
    request.descriptors = {{STDIN_FILENO, -1},
                           {STDOUT_FILENO, output.childs.get()},
                           {STDERR_FILENO, errors.childs.get()},
                           {Channel::inheritedDescriptor, socket.childs.get()}};
    request.leadsGroup = true;
    pid_ = spawn(request);
}

ChildProcess::~ChildProcess()
{
    if (pid_ < 0)
        return;
    kill(-pid_, SIGKILL);
    // A GPU driver can hold a killed process for seconds, and Stop must not wait for that.
    siginfo_t info{};
    if (endsWithin(pid_, std::chrono::milliseconds(500), info))
        waitpid(pid_, nullptr, 0);
    else
        std::thread([pid = pid_] { waitpid(pid, nullptr, 0); }).detach();
}

void ChildProcess::setTimeLimit(std::optional<double> seconds)
{
    constexpr double year = 3.2e7;
    deadline_.reset();
    if (seconds)
        deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                       std::chrono::duration<double>(std::min(*seconds, year)));
}

void ChildProcess::Capture::drain()
{
    std::array<char, 1U << 16U> block; // NOLINT(*-member-init): filled by read
    // Bounded, so that a kernel that prints without end still meets its time limit.
    for (int turn = 0; pipe && turn < 64; ++turn) {
        const ssize_t size = read(pipe.get(), block.data(), block.size());
        if (size == 0)
            pipe = Descriptor();
        if (size <= 0)
            return;
        const std::size_t kept =
            std::min(static_cast<std::size_t>(size), outputLimit - text.size());
        text.append(block.data(), kept);
        dropped += static_cast<std::size_t>(size) - kept;
    }
}

void ChildProcess::drainOutput()
{
    const std::size_t known = output_.text.size();
    output_.drain();
    if (watchOutput)
        watchOutput(std::string_view(output_.text).substr(known));
}

std::string ChildProcess::takeOutput()
{
    output_.drain();
    if (output_.dropped > 0)
        output_.text +=
            fmt::format("\n[At least {} more were printed; Clyde keeps the first {}]\n",
                        sizeInWords(std::exchange(output_.dropped, 0)), sizeInWords(outputLimit));
    // PoCL's own buffer is as large as ours, and it drops the rest without a word.
    else if (output_.text.size() + 4096 > outputLimit)
        output_.text += fmt::format("\n[More may have been printed; Clyde keeps the first {}]\n",
                                    sizeInWords(outputLimit));
    return std::exchange(output_.text, {});
}

std::string ChildProcess::takeErrors()
{
    errors_.drain();
    return std::exchange(errors_.text, {});
}

bool ChildProcess::readMemory(std::uint64_t address, std::span<std::byte> bytes) const
{
    while (!bytes.empty()) {
        const iovec ours{bytes.data(), bytes.size()};
        const iovec its{reinterpret_cast<void*>(address), bytes.size()}; // NOLINT(*-int-to-ptr)
        const ssize_t size = process_vm_readv(pid_, &ours, 1, &its, 1, 0);
        if (size <= 0)
            return false;
        bytes = bytes.subspan(static_cast<std::size_t>(size));
        address += static_cast<std::uint64_t>(size);
    }
    return true;
}

bool ChildProcess::isAlive() const
{
    siginfo_t info{};
    return !endsWithin(pid_, {}, info);
}

Ending ChildProcess::end() const
{
    // A dying process closes its channel a moment before it can be waited for.
    siginfo_t info{};
    const bool hasEnded = endsWithin(pid_, std::chrono::milliseconds(500), info);
    kill(-pid_, SIGKILL);
    if (!hasEnded)
        return {-1};
    return info.si_code == CLD_EXITED ? Ending{info.si_status} : Ending{.signal = info.si_status};
}

void ChildProcess::wait(bool forWriting)
{
    int timeoutMs = -1;
    if (deadline_) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now());
        if (left.count() <= 0)
            throw TimedOut();
        timeoutMs = static_cast<int>(std::min<std::int64_t>(left.count(), 60'000));
    }
    std::array<pollfd, 4> entries{{
        {stop_.descriptor(), POLLIN, 0},
        {output_.pipe.get(), POLLIN, 0},
        {errors_.pipe.get(), POLLIN, 0},
        {channel().descriptor(), static_cast<short>(forWriting ? POLLOUT : POLLIN), 0},
    }};
    poll(entries.data(), entries.size(), timeoutMs);
    if (entries[0].revents != 0)
        throw Stopped();
    if (entries[1].revents != 0)
        drainOutput();
    if (entries[2].revents != 0)
        errors_.drain();
}

} // namespace clyde::os
