#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clyde {

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
bool contains(std::string_view text, std::string_view part);
/// `*` in the pattern stands for any text.
bool matchesPattern(std::string_view name, std::string_view pattern);
bool isIdentifierCharacter(char c);
bool isIdentifier(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// The text that `toText` gives for each item.
template <typename Items, typename ToText>
std::vector<std::string> mapped(const Items& items, ToText&& toText)
{
    std::vector<std::string> texts;
    texts.reserve(std::size(items));
    for (const auto& item : items)
        texts.emplace_back(std::invoke(toText, item));
    return texts;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to);

/// Replaces whole identifiers, all in one pass.
std::string replaceNames(std::string_view code, const std::map<std::string, std::string>& texts);

/// Splits as a shell would on spaces and quotes, and expands nothing.
std::vector<std::string> splitWords(std::string_view text);

/// The same for a compiler's options, in which the `'n'` of `-DC='n'` keeps its quotes.
std::vector<std::string> splitOptions(std::string_view text);
/// A line that a shell splits into these words.
std::string shellLine(const std::vector<std::string>& words);
/// With `_` for each character that a shell, a compiler's option or `printf` would act on.
std::string plainFileName(std::string name);

/// "a, b or c".
std::string listInWords(const std::vector<std::string>& items, std::string_view conjunction);

/// "1 element", "1000 elements".
std::string counted(std::uint64_t count, std::string_view noun);

std::uint64_t hashOf(std::string_view text);

/// Sixteen hexadecimal digits that are the same for the same text in every version.
std::string fingerprint(std::string_view text);

/// "1,048,576".
std::string groupedDigits(std::uint64_t number);

/// "512 bytes", "1.5 GiB".
std::string sizeInWords(std::uint64_t bytes);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestName(std::string_view name,
                                       const std::vector<std::string>& candidates);

/// "Did you mean `x`?" if a candidate is close, and otherwise a sentence that lists them.
std::string suggestName(std::string_view name, const std::vector<std::string>& candidates);

/// Line `number` of `text`, counted from 1 and without its ending; empty past the end.
std::string_view lineOf(std::string_view text, unsigned number);

/// At most about `limit` bytes of `text` on one line, for quoting in a message.
std::string excerpt(std::string_view text, std::size_t limit = 60);

} // namespace clyde
