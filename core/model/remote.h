#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

/// `ssh://[user@]host[:port][/DEVICE]`.
struct RemoteAddress {
    std::string user;
    std::string host;
    std::string port;
    /// As `--device` would take it on that host.
    std::string device;

    /// Without the device.
    std::string url() const;
};

/// Nothing unless it starts with `ssh://`. Refuses a name that ssh could take for an option, or
/// that a shell could act on if the user's ssh configuration passes it to one.
std::optional<RemoteAddress> parseRemote(std::string_view text);

} // namespace clyde
