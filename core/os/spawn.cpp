#include "os/spawn.h"

#include "model/text.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace clyde::os {
namespace {

std::vector<std::string> environmentWith(const Environment& added)
{
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (!added.contains(split(*entry, '=').front()))
            entries.emplace_back(*entry);
    for (const auto& [name, value] : added)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::atomic<int> foregroundProgram;

void passOn(int signal, siginfo_t* info, void* /*context*/)
{
    static std::atomic<int> terminations;
    if (signal == SIGTERM && ++terminations > 1)
        signal = SIGKILL;
    // What the terminal sends has reached the whole group already.
    if (info->si_code != SI_KERNEL)
        kill(foregroundProgram, signal);
}

} // namespace

int spawn(const Spawn& request)
{
    std::vector<std::string> words = request.words;
    std::vector<std::string> entries = environmentWith(request.environment);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto& [childs, ours] : request.descriptors) {
        if (ours < 0)
            posix_spawn_file_actions_addopen(&actions, childs, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, ours, childs);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (request.leadsGroup)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int pid = -1;
    const int error = posix_spawnp(&pid, words.at(0).c_str(), &actions, &attributes,
                                   pointersTo(words).data(), pointersTo(entries).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "Could not start " + words[0]);
    return pid;
}

bool Ending::isFromOutside() const
{
    return signal == SIGKILL || signal == SIGTERM;
}

std::string Ending::text() const
{
    if (status < 0)
        return "it stopped answering";
    return signal != 0 ? strsignal(signal) : fmt::format("exit status {}", status);
}

Ending awaitEnding(int pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{WEXITSTATUS(status)};
}

Ending runInForeground(const Spawn& request, const std::function<void()>& meanwhile)
{
    foregroundProgram = spawn(request);
    struct sigaction action {};
    action.sa_sigaction = passOn;
    action.sa_flags = SA_SIGINFO;
    std::map<int, struct sigaction> before;
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
        sigaction(signal, &action, &before[signal]);
    if (meanwhile)
        meanwhile();
    const Ending ending = awaitEnding(foregroundProgram);
    for (const auto& [signal, old] : before)
        sigaction(signal, &old, nullptr);
    return ending;
}

Link makeOutputPipe()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throwSystemError("create a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Link makeSocketPair()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throwSystemError("create a socket");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

} // namespace clyde::os
