#include "os/relay.h"

#include "model/text.h"
#include "os/spawn.h"
#include "os/system.h"
#include "wire_hash.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace clyde::os {
namespace {

constexpr std::string_view greetingStart = "clyde-worker protocol ";
constexpr std::string_view ownProtocol = CLYDE_VERSION "-" CLYDE_WIRE_HASH;
constexpr std::size_t largestPacket = 1U << 18U;

struct Packet {
    enum class Kind : std::uint32_t { Channel, Output, Errors, Exited, Killed };
    Kind kind = Kind::Channel;
    /// Of the bytes that follow; or the exit status, or the signal.
    std::uint32_t size = 0;
};

bool writeWhole(int to, const void* data, std::size_t size)
{
    for (std::span bytes(static_cast<const char*>(data), size); !bytes.empty();) {
        const ssize_t written = write(to, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

bool readWhole(int from, void* data, std::size_t size)
{
    return size == 0 || recv(from, data, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

void copyUntilClosed(int from, int to)
{
    std::vector<char> block(largestPacket);
    for (ssize_t size = 0; (size = read(from, block.data(), block.size())) > 0;)
        if (!writeWhole(to, block.data(), static_cast<std::size_t>(size)))
            return;
}

/// What `read` gave.
ssize_t forwardPacket(int from, Packet::Kind kind)
{
    static std::vector<char> block(sizeof(Packet) + largestPacket);
    const ssize_t size = read(from, &block[sizeof(Packet)], largestPacket);
    if (size > 0) {
        const Packet packet{kind, static_cast<std::uint32_t>(size)};
        std::memcpy(block.data(), &packet, sizeof packet);
        writeWhole(STDOUT_FILENO, block.data(), sizeof packet + packet.size);
    }
    return size;
}

std::string quotedForShell(const std::string& word)
{
    return "'" + replaceAll(word, "'", "'\\''") + "'";
}

std::vector<std::string> sshCommand(const RemoteAddress& address)
{
    std::vector<std::string> words{"ssh", "-T", "-x", "-e", "none"};
    // There is no terminal to ask for a password on. Whatever the configuration says, its ports
    // stay closed, the host gets no use of our keys, and the worker runs with our streams. An older
    // ssh lacks some of these options.
    for (const char* option :
         {"IgnoreUnknown=*", "BatchMode=yes", "ClearAllForwardings=yes", "ForwardAgent=no",
          "RemoteCommand=none", "SessionType=default", "StdinNull=no", "ForkAfterAuthentication=no",
          "PermitLocalCommand=no", "Tunnel=no", "GSSAPIDelegateCredentials=no", "ConnectTimeout=20",
          "ServerAliveInterval=5", "ServerAliveCountMax=4"})
        words.insert(words.end(), {"-o", option});
    if (!address.user.empty())
        words.insert(words.end(), {"-l", address.user});
    if (!address.port.empty())
        words.insert(words.end(), {"-p", address.port});
    const std::string worker = environmentVariable("CLYDE_REMOTE_WORKER");
    words.insert(words.end(),
                 {"--", address.host,
                  worker.empty()
                      ? R"(sh -c 'PATH="$PATH:$HOME/.local/bin" exec clyde-worker --stdio')"
                      : quotedForShell(worker) + " --stdio"});
    return words;
}

/// The far relay's protocol; empty if it never spoke. Passes over what a login script prints.
std::string readGreeting(int from)
{
    std::string line;
    char c = 0;
    for (std::size_t seen = 0; seen < largestPacket && readWhole(from, &c, 1); ++seen) {
        if (c != '\n') {
            line += c;
            continue;
        }
        if (line.starts_with(greetingStart))
            return line.substr(greetingStart.size());
        line.clear();
    }
    return {};
}

/// Ends this process as the worker ended. Returns if the connection ends first.
void unpackUntilClosed(int from, const Channel& session)
{
    const std::array targets{session.descriptor(), STDOUT_FILENO, STDERR_FILENO};
    std::vector<char> block(largestPacket);
    for (Packet packet; readWhole(from, &packet, sizeof packet);) {
        const auto kind = static_cast<std::size_t>(packet.kind);
        const auto number = static_cast<int>(packet.size);
        if (packet.kind == Packet::Kind::Killed) {
            static_cast<void>(std::signal(number, SIG_DFL));
            static_cast<void>(std::raise(number));
        }
        if (packet.kind == Packet::Kind::Killed || packet.kind == Packet::Kind::Exited)
            _exit(number == connectionFailure ? 1 : number);
        if (kind >= targets.size() || packet.size > block.size() ||
            !readWhole(from, block.data(), packet.size))
            return;
        writeWhole(targets.at(kind), block.data(), packet.size);
    }
}

std::string whyNoGreeting(const RemoteAddress& address, const Ending& ssh, const std::string& said)
{
    constexpr int sshFailed = 255;
    constexpr int commandNotFound = 127;
    if (ssh.status == sshFailed)
        return fmt::format("Cannot connect to {} ({}). Check that ssh reaches it with no question "
                           "asked: by a key or an agent, and with its host key known",
                           address.url(), said);
    if (ssh.status == commandNotFound && !contains(said, "shared libraries"))
        return fmt::format(
            "{} has no clyde-worker. Install it there, in the PATH or in ~/.local/bin, "
            "or give its path in CLYDE_REMOTE_WORKER",
            address.url());
    return fmt::format("clyde-worker does not start on {} ({}). Install version {} there",
                       address.url(), said.empty() ? ssh.text() : said, CLYDE_VERSION);
}

/// Returns why the connection ended.
std::string connectUntilLost(const RemoteAddress& address, const Channel& session)
{
    Link stream = makeSocketPair();
    Link errors = makeOutputPipe();
    const int ssh = spawn({sshCommand(address),
                           {},
                           {{STDIN_FILENO, stream.childs.get()},
                            {STDOUT_FILENO, stream.childs.get()},
                            {STDERR_FILENO, errors.childs.get()}}});
    stream.childs = Descriptor();
    const std::string protocol = readGreeting(stream.ours.get());
    if (!protocol.empty() && protocol != ownProtocol)
        return fmt::format(
            "clyde-worker on {} is version {}, but this Clyde is {}: install the same "
            "version on both",
            address.url(), excerpt(protocol), ownProtocol);
    if (!protocol.empty()) {
        std::thread(copyUntilClosed, session.descriptor(), stream.ours.get()).detach();
        unpackUntilClosed(stream.ours.get(), session);
    }
    shutdown(stream.ours.get(), SHUT_RDWR);
    const Ending ending = awaitEnding(ssh);
    std::string text(1U << 16U, '\0');
    text.resize(static_cast<std::size_t>(
        std::max<ssize_t>(read(errors.ours.get(), text.data(), text.size()), 0)));
    const std::string said = excerpt(trim(split(trim(text), '\n').back()), 200);
    if (protocol.empty())
        return whyNoGreeting(address, ending, said);
    return fmt::format("The connection to {} was lost{}. Run again to connect anew", address.url(),
                       said.empty() ? "" : " (" + said + ")");
}

} // namespace

void relayToHost(const RemoteAddress& address, const Channel& session)
{
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    try {
        fmt::print(stderr, "\n{}\n", connectUntilLost(address, session));
    } catch (const std::system_error& error) {
        fmt::print(stderr, "\n{}. Remote devices need the package openssh-client\n", error.what());
    }
    // Closing the channel first would end this process before it has given its status.
    _exit(connectionFailure);
}

void relayFromStandardStreams()
{
    const std::string greeting = fmt::format("\n{}{}\n", greetingStart, ownProtocol);
    writeWhole(STDOUT_FILENO, greeting.data(), greeting.size());
    std::array links{makeSocketPair(), makeOutputPipe(), makeOutputPipe()};
    const int worker = spawn({{helperFile("clyde-worker")},
                              {},
                              {{STDIN_FILENO, -1},
                               {STDOUT_FILENO, links[1].childs.get()},
                               {STDERR_FILENO, links[2].childs.get()},
                               {Channel::inheritedDescriptor, links[0].childs.get()}},
                              true});
    std::vector<pollfd> entries;
    for (Link& link : links) {
        link.childs = Descriptor();
        entries.push_back({link.ours.get(), POLLIN, 0});
    }
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    std::thread([socket = links[0].ours.get()] {
        copyUntilClosed(STDIN_FILENO, socket);
        // The worker ends itself when its channel closes.
        shutdown(socket, SHUT_WR);
    }).detach();

    for (;;) {
        // Traffic on an idle line is what tells the server that the other end has gone.
        if (const Packet idle; poll(entries.data(), entries.size(), 10'000) == 0)
            writeWhole(STDOUT_FILENO, &idle, sizeof idle);
        // After the poll, so that all that was printed before a reply goes before it.
        for (const std::size_t pipe : {1, 2})
            if (forwardPacket(entries[pipe].fd, static_cast<Packet::Kind>(pipe)) == 0)
                entries[pipe].fd = -1;
        if (entries[0].revents != 0 && forwardPacket(entries[0].fd, Packet::Kind::Channel) <= 0)
            break;
    }
    const Ending ending = awaitEnding(worker);
    const Packet last{ending.signal != 0 ? Packet::Kind::Killed : Packet::Kind::Exited,
                      static_cast<std::uint32_t>(ending.signal + ending.status)};
    writeWhole(STDOUT_FILENO, &last, sizeof last);
}

} // namespace clyde::os
