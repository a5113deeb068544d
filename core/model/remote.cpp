#include "model/remote.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

constexpr std::string_view sshScheme = "ssh://";

bool isPlainName(std::string_view name, std::string_view marks)
{
    return !name.empty() && !name.starts_with('-') && std::ranges::all_of(name, [&](char c) {
        return static_cast<unsigned char>(c) < 0x80 &&
               (std::isalnum(c) != 0 || marks.find(c) != std::string_view::npos);
    });
}

bool isPort(const std::string& text)
{
    return !text.empty() && text.size() <= 5 &&
           text.find_first_not_of("0123456789") == std::string::npos && std::stoi(text) > 0 &&
           std::stoi(text) <= 65535;
}

} // namespace

std::string RemoteAddress::url() const
{
    return fmt::format("{}{}{}{}", sshScheme, user.empty() ? "" : user + "@",
                       contains(host, ":") ? "[" + host + "]" : host,
                       port.empty() ? "" : ":" + port);
}

std::optional<RemoteAddress> parseRemote(std::string_view text)
{
    text = trim(text);
    if (!lowercase(text).starts_with(sshScheme))
        return std::nullopt;
    const auto require = [&](bool isFine, std::string_view part) {
        if (!isFine)
            throw Refusal(fmt::format("`{}` has no valid {}. Write ssh://[user@]host[:port]/P:D",
                                      excerpt(text), part));
    };
    RemoteAddress address;
    std::string rest(text.substr(sshScheme.size()));
    if (const auto slash = rest.find('/'); slash != std::string::npos) {
        address.device = rest.substr(slash + 1);
        rest.resize(slash);
    }
    if (const auto at = rest.rfind('@'); at != std::string::npos) {
        address.user = rest.substr(0, at);
        require(isPlainName(address.user, "._-@"), "user name");
        rest.erase(0, at + 1);
    }
    if (const auto colon = rest.rfind(':'); colon != std::string::npos && !rest.ends_with(']')) {
        address.port = rest.substr(colon + 1);
        require(isPort(address.port), "port");
        rest.resize(colon);
    }
    const bool isIpv6 = rest.starts_with('[') && rest.ends_with(']');
    address.host = isIpv6 ? rest.substr(1, rest.size() - 2) : rest;
    require(isPlainName(address.host, isIpv6 ? ".:" : "._-"), "host name");
    return address;
}

} // namespace clyde
