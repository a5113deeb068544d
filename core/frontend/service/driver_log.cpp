#include "frontend/service/driver_log.h"

#include "model/text.h"

namespace clyde::frontend {
namespace {

/// Takes ":NUMBER" off the end of `text`.
std::optional<unsigned> takeLastNumber(std::string_view& text)
{
    const auto colon = text.rfind(':');
    const auto number =
        colon == std::string_view::npos ? std::nullopt : parseNumber(text.substr(colon + 1));
    if (!number || !std::holds_alternative<std::uint64_t>(*number))
        return std::nullopt;
    text = text.substr(0, colon);
    return static_cast<unsigned>(std::get<std::uint64_t>(*number));
}

std::optional<Location> parsePlace(std::string_view text)
{
    text = text.substr(0, text.find(" <Spelling="));
    const auto last = takeLastNumber(text);
    if (!last)
        return std::nullopt;
    const auto line = takeLastNumber(text);
    return Location{std::string(text), line.value_or(*last), line ? *last : 0};
}

/// A file's name may hold ": " too, so each one is tried.
LogMessage splitPlaceFirst(Severity severity, std::string_view text)
{
    for (auto at = text.find(": "); at != std::string_view::npos; at = text.find(": ", at + 1))
        if (const auto place = parsePlace(text.substr(0, at)))
            return {severity, *place, std::string(text.substr(at + 2))};
    return {severity, {}, std::string(text)};
}

std::optional<LogMessage> parseLine(std::string_view line)
{
    for (const std::string label : {"fatal error: ", "error: ", "warning: "}) {
        const Severity severity = label[0] == 'w' ? Severity::Warning : Severity::Error;
        if (line.starts_with(label))
            return splitPlaceFirst(severity, line.substr(label.size()));
        const auto at = line.find(": " + label);
        if (at == std::string_view::npos)
            continue;
        if (const auto place = parsePlace(line.substr(0, at)))
            return LogMessage{severity, *place, std::string(line.substr(at + 2 + label.size()))};
    }
    return std::nullopt;
}

} // namespace

std::vector<LogMessage> parseDriverLog(std::string_view log)
{
    std::vector<LogMessage> messages;
    for (const std::string& line : split(log, '\n'))
        if (auto message = parseLine(trim(line)))
            messages.push_back(std::move(*message));
    return messages;
}

} // namespace clyde::frontend
