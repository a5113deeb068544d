#pragma once

#include <string>
#include <vector>

namespace clyde {

enum class HostLanguage { C, Python };

/// The value of a string, and where each of its bytes stands in the host's file.
struct PlacedText {
    std::string text;
    std::vector<std::size_t> origins;
    /// The names that stand in `text` where the program fills something in, by their origins.
    std::vector<std::pair<std::size_t, std::string>> blanks;

    void add(std::string_view bytes, std::size_t origin);
    void add(const PlacedText& more);
    /// Stands for `expression` with the last name in it.
    void addBlank(std::string_view expression, std::size_t origin);
};

struct StringLiteral {
    PlacedText value;
    /// The code since the last literal, with no comments or spaces. In Python, `;` ends a
    /// statement.
    std::string codeBefore;
    std::size_t start = 0;
};

/// In the file's order, and then an empty one at its end.
std::vector<StringLiteral> stringLiteralsIn(std::string_view text, HostLanguage language);

/// How Python marks what is to be filled in: `{n}`, `%(n)d` or `${n}`.
enum class Template : char { Braces = '{', Percent = '%', Dollar = '$' };

PlacedText withBlanks(const PlacedText& source, Template kind);

} // namespace clyde
