#pragma once

#include "os/descriptor.h"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string>

namespace clyde::os {

/// The other end has closed the channel, or has died.
struct ChannelClosed : std::exception {
    const char* what() const noexcept override { return "the channel was closed"; }
};

/// Frames on a byte stream: a 32-bit length, then that many bytes. Bulk data follows the frame
/// that announces it, raw, so it is never copied into a message.
class Channel {
public:
    /// Called when the stream is not ready; returns once it is worth trying again, or throws.
    using Wait = std::function<void(bool forWriting)>;

    /// With no `wait`, calls block.
    explicit Channel(Descriptor socket, Wait wait = {});

    /// The helper's end. Ends this process, and all that it started, when the parent goes away.
    static Channel toParent();

    void sendFrame(std::string_view frame);
    std::string receiveFrame();
    void sendBytes(std::span<const std::byte> bytes);
    void receiveBytes(std::span<std::byte> bytes);

    int descriptor() const { return socket_.get(); }

    /// Not stdout, where drivers print.
    static constexpr int inheritedDescriptor = 3;

private:
    void afterFailedTransfer(bool forWriting);

    Descriptor socket_;
    Wait wait_;
};

} // namespace clyde::os
