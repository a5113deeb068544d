#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <variant>

namespace clyde::lsp {

using Json = nlohmann::json;

/// JSON-RPC's codes, and the protocol's own.
enum class ErrorCode {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParameters = -32602,
    NotInitialised = -32002,
    Cancelled = -32800,
    Failed = -32803,
};

/// What the server's thread has to do, in order. Any thread may add to it.
class Inbox {
public:
    struct End {};
    /// A message that is no JSON comes as a discarded value.
    using Item = std::variant<Json, std::function<void()>, End>;

    void add(Item item);
    /// Nothing if none has come in that time.
    std::optional<Item> take(std::chrono::milliseconds patience);
    /// Whether a message that cancels this request waits behind it.
    bool isCancelled(const Json& id);

private:
    /// Guards `items_`.
    std::mutex mutex_;
    std::deque<Item> items_;
    std::condition_variable wakes_;
};

/// Until stdin ends. After a damaged header, it goes on with the next that is whole.
void readMessages(Inbox& inbox);

void sendResult(const Json& id, Json result);
void sendError(const Json& id, ErrorCode code, const std::string& message);
void notify(const std::string& method, Json parameters);

enum class MessageType { Error = 1, Warning, Info, Log };

void showMessage(MessageType type, const std::string& text);
void logMessage(const std::string& text);

} // namespace clyde::lsp
