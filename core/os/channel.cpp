#include "os/channel.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <stdexcept>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace clyde::os {
namespace {

constexpr std::uint32_t largestFrame = 1U << 30U;

/// Unlike PR_SET_PDEATHSIG, this does not fire when only the thread that started us ends.
void dieWhenClosed(int socket)
{
    pollfd entry{socket, POLLRDHUP, 0};
    while (poll(&entry, 1, -1) < 0) {
    }
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(0);
}

} // namespace

Channel::Channel(Descriptor socket, Wait wait) : socket_(std::move(socket)), wait_(std::move(wait))
{
    const int bufferSize = 4 << 20;
    setsockopt(socket_.get(), SOL_SOCKET, SO_SNDBUF, &bufferSize, sizeof bufferSize);
}

Channel Channel::toParent()
{
    struct stat status {};
    if (fstat(inheritedDescriptor, &status) != 0 || !S_ISSOCK(status.st_mode))
        throw std::runtime_error("This program is started by Clyde. Run `clyde` instead.");
    fcntl(inheritedDescriptor, F_SETFD, FD_CLOEXEC);
    // Users' kernels crash a helper as a matter of course, and each core would be gigabytes.
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    std::thread(dieWhenClosed, inheritedDescriptor).detach();
    return Channel(Descriptor(inheritedDescriptor));
}

void Channel::sendFrame(std::string_view frame)
{
    if (frame.size() > largestFrame)
        throw std::length_error("a message is larger than 1 GiB");
    const auto size = static_cast<std::uint32_t>(frame.size());
    // In one piece, so that the reader is woken once.
    std::string whole(reinterpret_cast<const char*>(&size), sizeof size);
    whole += frame;
    sendBytes(std::as_bytes(std::span(whole)));
}

std::string Channel::receiveFrame()
{
    std::uint32_t size = 0;
    receiveBytes(std::as_writable_bytes(std::span(&size, 1)));
    if (size > largestFrame)
        throw ChannelClosed();
    std::string frame(size, 0);
    receiveBytes(std::as_writable_bytes(std::span(frame)));
    return frame;
}

void Channel::sendBytes(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t sent = send(socket_.get(), bytes.data(), bytes.size(),
                                  MSG_NOSIGNAL | (wait_ ? MSG_DONTWAIT : 0));
        if (sent >= 0)
            bytes = bytes.subspan(static_cast<std::size_t>(sent));
        else
            afterFailedTransfer(true);
    }
}

void Channel::receiveBytes(std::span<std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t received =
            recv(socket_.get(), bytes.data(), bytes.size(), wait_ ? MSG_DONTWAIT : 0);
        if (received == 0)
            throw ChannelClosed();
        if (received > 0)
            bytes = bytes.subspan(static_cast<std::size_t>(received));
        else
            afterFailedTransfer(false);
    }
}

void Channel::afterFailedTransfer(bool forWriting)
{
    if (errno == EAGAIN && wait_)
        wait_(forWriting);
    else if (errno != EINTR)
        throw ChannelClosed();
}

} // namespace clyde::os
