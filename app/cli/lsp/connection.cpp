#include "cli/lsp/connection.h"

#include "model/text.h"

#include <iostream>

namespace clyde::lsp {
namespace {

constexpr std::size_t largestMessage = 256U << 20U;
constexpr int deepestNesting = 100;

/// Nothing at the end of the input.
std::optional<std::size_t> readHeader(std::istream& input)
{
    constexpr std::string_view field = "content-length:";
    std::optional<std::size_t> length;
    for (std::string line; std::getline(input, line);) {
        if (length && trim(line).empty())
            return length;
        // The rest of a damaged message may stand before it on the line.
        const std::size_t at = lowercase(line).rfind(field);
        if (at == std::string::npos)
            continue;
        const std::size_t number = std::strtoull(&line[at + field.size()], nullptr, 10);
        length = number <= largestMessage ? number : 0;
    }
    return std::nullopt;
}

/// Copying a value recurses, so a deep one is refused.
Json parseMessage(const std::string& body)
{
    bool isTooDeep = false;
    const auto keeps = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        isTooDeep = isTooDeep || depth > deepestNesting;
        return !isTooDeep;
    };
    Json message = Json::parse(body, keeps, false);
    return isTooDeep ? Json(Json::value_t::discarded) : message;
}

void sendMessage(Json message)
{
    message["jsonrpc"] = "2.0";
    const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::cout << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
}

} // namespace

void Inbox::add(Item item)
{
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    wakes_.notify_one();
}

std::optional<Inbox::Item> Inbox::take(std::chrono::milliseconds patience)
{
    std::unique_lock lock(mutex_);
    if (!wakes_.wait_for(lock, patience, [this] { return !items_.empty(); }))
        return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
}

bool Inbox::isCancelled(const Json& id)
{
    const std::scoped_lock lock(mutex_);
    const Json cancellation{
        {"jsonrpc", "2.0"}, {"method", "$/cancelRequest"}, {"params", {{"id", id}}}};
    return std::ranges::any_of(items_, [&](const Item& item) {
        return std::holds_alternative<Json>(item) && std::get<Json>(item) == cancellation;
    });
}

void readMessages(Inbox& inbox)
{
    // Only the server's thread may touch the output.
    std::cin.tie(nullptr);
    while (const std::optional<std::size_t> length = readHeader(std::cin)) {
        std::string body(*length, '\0');
        if (!std::cin.read(body.data(), std::ssize(body)))
            break;
        Json message = parseMessage(body);
        const bool isLast = message.is_object() && message.value("method", Json()) == "exit";
        inbox.add(Inbox::Item(std::in_place_type<Json>, std::move(message)));
        if (isLast)
            break;
    }
    inbox.add(Inbox::End());
}

void sendResult(const Json& id, Json result)
{
    sendMessage({{"id", id}, {"result", std::move(result)}});
}

void sendError(const Json& id, ErrorCode code, const std::string& message)
{
    sendMessage({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void notify(const std::string& method, Json parameters)
{
    sendMessage({{"method", method}, {"params", std::move(parameters)}});
}

void showMessage(MessageType type, const std::string& text)
{
    notify("window/showMessage", {{"type", type}, {"message", text}});
}

void logMessage(const std::string& text)
{
    notify("window/logMessage", {{"type", MessageType::Log}, {"message", text}});
}

} // namespace clyde::lsp
