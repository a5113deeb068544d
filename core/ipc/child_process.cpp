#include "ipc/child_process.h"

#include "ipc/system.h"
#include "model/text.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace clyde::ipc {
namespace {

using Clock = std::chrono::steady_clock;

/// Returns the end that the child writes to.
Descriptor makeCapturePipe(Descriptor& readEnd)
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throwSystemError("create a pipe");
    readEnd = Descriptor(ends[0]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return Descriptor(ends[1]);
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& added)
{
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (!added.contains(split(*entry, '=').front()))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : added)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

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

} // namespace

ChildProcess::ChildProcess(const std::string& program, const StopSignal& stop,
                           const std::map<std::string, std::string>& environment)
    : stop_(stop)
{
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throwSystemError("create a socket");
    channel_.emplace(Descriptor(sockets[0]), [this](bool forWriting) { wait(forWriting); });
    const Descriptor childSocket(sockets[1]);
    const Descriptor childOutput = makeCapturePipe(output_.pipe);
    const Descriptor childErrors = makeCapturePipe(errors_.pipe);

    std::string path = programBeside(program);
    std::vector<std::string> entries = environmentWith(environment);
    std::vector<char*> entryPointers;
    entryPointers.reserve(entries.size() + 1);
    for (std::string& entry : entries)
        entryPointers.push_back(entry.data());
    entryPointers.push_back(nullptr);
    const std::array<char*, 2> arguments{path.data(), nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childSocket.get(), Channel::inheritedDescriptor);
    posix_spawn_file_actions_adddup2(&actions, childOutput.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childErrors.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // A group of its own lets us end the linker that a driver started, too.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&pid_, path.c_str(), &actions, &attributes, arguments.data(),
                                  entryPointers.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::runtime_error(fmt::format("Could not start {}: {}. It must be in the same "
                                             "folder as clyde",
                                             path, std::strerror(error)));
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
            fmt::format("\n[{} more were printed; Clyde keeps the first {}]\n",
                        sizeInWords(std::exchange(output_.dropped, 0)), sizeInWords(outputLimit));
    return std::exchange(output_.text, {});
}

std::string ChildProcess::takeErrors()
{
    errors_.drain();
    return std::exchange(errors_.text, {});
}

bool ChildProcess::isAlive() const
{
    siginfo_t info{};
    return !endsWithin(pid_, {}, info);
}

std::string ChildProcess::end() const
{
    // A dying process closes its channel a moment before it can be waited for.
    siginfo_t info{};
    const bool hasEnded = endsWithin(pid_, std::chrono::milliseconds(500), info);
    kill(-pid_, SIGKILL);
    if (!hasEnded)
        return "it stopped answering";
    return info.si_code == CLD_EXITED ? fmt::format("exit status {}", info.si_status)
                                      : strsignal(info.si_status);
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

} // namespace clyde::ipc
