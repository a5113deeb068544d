#include "model/text.h"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

constexpr std::string_view whitespace = " \t\r\n\v\f";

/// Edits between two names, with a swap of neighbours counted as one.
std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::vector<std::size_t>> cost(a.size() + 1,
                                               std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

} // namespace

std::string_view trim(std::string_view text)
{
    const auto first = text.find_first_not_of(whitespace);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::string lowercase(std::string_view text)
{
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool isIdentifierCharacter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool isIdentifier(std::string_view text)
{
    return !text.empty() && (text[0] < '0' || text[0] > '9') &&
           std::ranges::all_of(text, isIdentifierCharacter);
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    for (std::size_t start = 0;;) {
        const auto end = text.find(separator, start);
        parts.emplace_back(text.substr(start, end - start));
        if (end == std::string_view::npos)
            return parts;
        start = end + 1;
    }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (i > 0)
            text += separator;
        text += parts[i];
    }
    return text;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to)
{
    std::string result;
    std::size_t start = 0;
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, start)) {
        result.append(text, start, at - start).append(to);
        start = at + from.size();
    }
    return start == 0 ? std::move(text) : result.append(text, start);
}

namespace {

/// That of the character constant which `text` starts with; 0 if there is none.
std::size_t characterConstantLength(std::string_view text)
{
    const std::size_t end = text.starts_with("'\\") ? text.find('\'', 3) : 2;
    return text.starts_with('\'') && end < std::min<std::size_t>(text.size(), 6) &&
                   text[end] == '\''
               ? end + 1
               : 0;
}

std::vector<std::string> splitAtSpaces(std::string_view text, bool keepsCharacterConstants)
{
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (quote == 0 && whitespace.find(c) != std::string_view::npos) {
            inWord = false;
            continue;
        }
        if (!inWord)
            words.emplace_back();
        inWord = true;
        const bool isInValue = keepsCharacterConstants && quote == 0 && contains(words.back(), "=");
        if (const std::size_t length = isInValue ? characterConstantLength(text.substr(i)) : 0) {
            words.back() += text.substr(i, length);
            i += length - 1;
        } else if (c == '\\' && quote != '\'' && i + 1 < text.size()) {
            words.back() += text[++i];
        } else if (quote == 0 && (c == '"' || c == '\'')) {
            quote = c;
        } else if (c == quote) {
            quote = 0;
        } else {
            words.back() += c;
        }
    }
    return words;
}

} // namespace

std::vector<std::string> splitWords(std::string_view text)
{
    return splitAtSpaces(text, false);
}

std::vector<std::string> splitOptions(std::string_view text)
{
    return splitAtSpaces(text, true);
}

std::string listInWords(const std::vector<std::string>& items, std::string_view conjunction)
{
    if (items.size() < 2)
        return join(items, "");
    return fmt::format("{} {} {}", join({items.begin(), items.end() - 1}, ", "), conjunction,
                       items.back());
}

std::string counted(std::uint64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string sizeInWords(std::uint64_t bytes)
{
    if (bytes < 1024)
        return counted(bytes, "byte");
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024; ++unit)
        size /= 1024;
    return fmt::format("{:.4g} {}", size, units.at(unit));
}

std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string>& candidates)
{
    std::optional<std::string> nearest;
    std::size_t bound = name.size() < 2 ? 1 : (name.size() < 6 ? 2 : 3);
    for (const std::string& candidate : candidates) {
        if (name.size() > candidate.size() + bound)
            continue;
        const std::size_t distance = editDistance(lowercase(name), lowercase(candidate));
        if (distance < bound) {
            bound = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string suggestName(std::string_view name, const std::vector<std::string>& candidates)
{
    if (const auto nearest = nearestName(name, candidates))
        return fmt::format("Did you mean `{}`?", *nearest);
    if (candidates.empty())
        return "There are none.";
    return fmt::format("Use {}.", listInWords(candidates, "or"));
}

std::string_view lineOf(std::string_view text, unsigned number)
{
    for (unsigned line = 1; line < number; ++line) {
        const auto end = text.find_first_of("\r\n");
        if (end == std::string_view::npos)
            return {};
        text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
    }
    return text.substr(0, text.find_first_of("\r\n"));
}

std::string excerpt(std::string_view text, std::size_t limit)
{
    std::string shown;
    for (const char c : trim(text)) {
        const auto byte = static_cast<unsigned char>(c);
        const bool continuesCharacter = (byte & 0xC0U) == 0x80U;
        if (shown.size() >= limit && !continuesCharacter)
            return shown + "...";
        if (byte > ' ')
            shown += c;
        else if (!shown.ends_with(' '))
            shown += ' ';
    }
    return shown;
}

std::string groupedDigits(std::uint64_t number)
{
    return number < 1000 ? std::to_string(number)
                         : fmt::format("{},{:03}", groupedDigits(number / 1000), number % 1000);
}

std::uint64_t hashOf(std::string_view text)
{
    // FNV-1a.
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const unsigned char byte : text)
        hash = (hash ^ byte) * 0x100000001B3;
    return hash;
}

std::string fingerprint(std::string_view text)
{
    return fmt::format("{:016x}", hashOf(text));
}

std::string shellLine(const std::vector<std::string>& words)
{
    const auto quoted = [](const std::string& word) {
        const auto isPlain = [](char c) {
            return isIdentifierCharacter(c) || contains("-+=/.,:@%", {&c, 1});
        };
        return !word.empty() && std::ranges::all_of(word, isPlain)
                   ? word
                   : "'" + replaceAll(word, "'", "'\\''") + "'";
    };
    return join(mapped(words, quoted), " ");
}

std::string plainFileName(std::string name)
{
    std::ranges::replace_if(
        name,
        [](char c) {
            return !isIdentifierCharacter(c) && c != '.' && c != '-' &&
                   static_cast<unsigned char>(c) < 0x80;
        },
        '_');
    return name;
}

bool matchesPattern(std::string_view name, std::string_view pattern)
{
    if (!name.starts_with(pattern.substr(0, pattern.find('*'))))
        return false;
    const std::vector<std::string> parts = split(pattern, '*');
    if (parts.size() == 1)
        return name == pattern;
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
        const std::size_t at = name.find(parts[i]);
        if (at == std::string_view::npos)
            return false;
        name.remove_prefix(at + parts[i].size());
    }
    return name.ends_with(parts.back());
}

std::string replaceNames(std::string_view code, const std::map<std::string, std::string>& texts)
{
    std::string replaced;
    for (const auto* at = code.begin(); at != code.end();) {
        const auto* end = std::max(std::find_if_not(at, code.end(), isIdentifierCharacter), at + 1);
        const std::string word(std::exchange(at, end), end);
        const auto found = texts.find(word);
        replaced += found != texts.end() ? found->second : word;
    }
    return replaced;
}

} // namespace clyde
