#include "os/local_socket.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace clyde::os {
namespace {

/// A socket's path holds only 107 bytes, so it is reached through a descriptor of its folder.
Descriptor openSocket(const std::string& folder, int (*attach)(int, const sockaddr*, socklen_t))
{
    const Descriptor place(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{AF_UNIX};
    ("/proc/self/fd/" + std::to_string(place.get()) + "/socket")
        .copy(address.sun_path, sizeof address.sun_path - 1);
    if (!place || !socket || fchmod(socket.get(), 0600) != 0 ||
        attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throwSystemError(("use a socket in " + folder).c_str());
    return socket;
}

} // namespace

Listener::Listener(const std::string& folder) : socket_(openSocket(folder, bind))
{
    if (listen(socket_.get(), SOMAXCONN) != 0)
        throwSystemError("listen on a socket");
}

Descriptor Listener::accept(const StopSignal& stop) const
{
    std::array<pollfd, 2> entries{{{socket_.get(), POLLIN, 0}, {stop.descriptor(), POLLIN, 0}}};
    while (poll(entries.data(), entries.size(), -1) < 0) {
    }
    return entries[0].revents == 0
               ? Descriptor()
               : Descriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

Descriptor connectTo(const std::string& folder)
{
    return openSocket(folder, connect);
}

void hangUp(int socket)
{
    shutdown(socket, SHUT_RDWR);
}

void killPeer(int socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.pid > 0)
        kill(peer.pid, SIGKILL);
}

} // namespace clyde::os
