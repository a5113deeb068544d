#include "source/code_text.h"

#include "model/text.h"

#include <algorithm>
#include <climits>

namespace clyde {
namespace {

/// Just after the first of `stops` that has no backslash before it.
std::size_t afterUnescaped(std::string_view text, std::size_t from, std::string_view stops)
{
    for (std::size_t at = from; at < text.size(); ++at) {
        if (text[at] == '\\')
            at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
        else if (stops.find(text[at]) != std::string_view::npos)
            return text[at] == '\n' || text[at] == '\r' ? at : at + 1;
    }
    return text.size();
}

/// `start` itself if no comment, string or character starts there.
std::size_t endOfProse(std::string_view text, std::size_t start)
{
    const std::string_view rest = text.substr(start);
    if (rest.starts_with("/*"))
        return std::min(text.find("*/", start + 2), text.size() - 2) + 2;
    if (rest.starts_with("//"))
        return afterUnescaped(text, start, "\r\n");
    if (rest[0] == '"' || rest[0] == '\'')
        return afterUnescaped(text, start + 1, rest[0] == '"' ? "\"\r\n" : "'\r\n");
    return start;
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

CodeText::CodeText(std::string text) : text_(std::move(text)), code_(text_)
{
    for (std::size_t i = 0; i < text_.size(); ++i)
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n'))
            lineStarts_.push_back(i + 1);
    for (std::size_t i = 0; i < text_.size();) {
        const std::size_t end = endOfProse(text_, i);
        std::fill_n(&code_[i], end - i, prose);
        i = std::max(end, i + 1);
    }
}

std::string_view CodeText::line(unsigned number) const
{
    if (number == 0 || number > lineStarts_.size())
        return {};
    const std::size_t start = lineStarts_[number - 1];
    std::size_t end = number < lineStarts_.size() ? lineStarts_[number] : text_.size();
    while (end > start && (text_[end - 1] == '\n' || text_[end - 1] == '\r'))
        --end;
    return std::string_view(text_).substr(start, end - start);
}

std::size_t CodeText::offsetOf(unsigned line, unsigned column) const
{
    if (line > lineStarts_.size())
        return text_.size();
    return lineStarts_[std::max(line, 1U) - 1] +
           std::min<std::size_t>(std::max(column, 1U) - 1, this->line(line).size());
}

Location CodeText::placeOf(std::size_t offset, std::string file) const
{
    const auto after = std::ranges::upper_bound(lineStarts_, offset);
    return {std::move(file), static_cast<unsigned>(after - lineStarts_.begin()),
            static_cast<unsigned>(offset - *std::prev(after) + 1)};
}

std::string CodeText::edited(const std::vector<TextEdit>& edits) const
{
    std::string result;
    std::size_t copied = 0;
    for (const TextEdit& edit : edits) {
        result.append(text_, copied, offsetOf(edit.line, edit.column) - copied).append(edit.text);
        copied = offsetOf(edit.endLine, edit.endColumn);
    }
    return result.append(text_, copied);
}

CodeText::Word CodeText::wordAt(std::size_t offset) const
{
    std::size_t start = std::min(offset, code_.size());
    std::size_t end = start;
    while (isIdentifierCharacter(at(start - 1)))
        --start;
    while (isIdentifierCharacter(at(end)))
        ++end;
    return {code_.substr(start, end - start), start};
}

std::vector<CodeText::Word> CodeText::words() const
{
    std::vector<Word> all;
    for (std::size_t i = 0; i < code_.size(); ++i)
        if (isIdentifierCharacter(code_[i]))
            i = all.emplace_back(wordAt(i)).end();
    return all;
}

std::optional<std::size_t> CodeText::memberOperatorBefore(std::size_t start) const
{
    if (at(start - 1) == '>' && at(start - 2) == '-')
        return start - 2;
    const bool followsValue =
        isIdentifier(wordAt(start - 1).text) || at(start - 2) == ')' || at(start - 2) == ']';
    return at(start - 1) == '.' && followsValue ? std::optional(start - 1) : std::nullopt;
}

CodeText::Word CodeText::nameEndingAt(std::size_t end) const
{
    for (int depth = 0; end > 0 && (depth > 0 || at(end - 1) == ']'); --end)
        depth += static_cast<int>(at(end - 1) == ']') - static_cast<int>(at(end - 1) == '[');
    return wordAt(end);
}

std::optional<CodeText::Call> CodeText::callAround(std::size_t offset) const
{
    std::size_t argument = 0;
    int depth = 0;
    for (std::size_t i = offset; i-- > 0 && at(i) != ';' && at(i) != '{' && at(i) != '}';) {
        if (at(i) == '(' && depth == 0)
            return Call{wordAt(i), argument};
        depth += static_cast<int>(at(i) == ')') - static_cast<int>(at(i) == '(');
        argument += at(i) == ',' && depth == 0 ? 1 : 0;
    }
    return std::nullopt;
}

std::size_t CodeText::afterBrackets(std::size_t open) const
{
    int depth = 0;
    for (std::size_t i = open; i < code_.size(); ++i) {
        depth += static_cast<int>(at(i) == '(' || at(i) == '[' || at(i) == '{') -
                 static_cast<int>(at(i) == ')' || at(i) == ']' || at(i) == '}');
        if (depth <= 0)
            return i + 1;
    }
    return code_.size();
}

std::pair<std::size_t, std::size_t> CodeText::spanAt(unsigned line, unsigned column) const
{
    const std::size_t lineEnd = offsetOf(line, UINT_MAX);
    std::size_t start = offsetOf(line, column);
    // A missing `;` is pointed at beyond the line's end.
    if (start == lineEnd && start > offsetOf(line, 1))
        --start;
    while (start > 0 && continuesCharacter(text_[start]))
        --start;
    std::size_t end = start;
    while (end < lineEnd && isIdentifierCharacter(text_[end]))
        ++end;
    while (end > start && at(end) == '[' && afterBrackets(end) <= lineEnd)
        end = afterBrackets(end);
    for (end = std::max(end, std::min(start + 1, lineEnd)); continuesCharacter(text_[end]);)
        ++end;
    return {start, end};
}

std::string_view CodeText::directiveAt(std::size_t offset) const
{
    unsigned first = placeOf(offset).line;
    unsigned last = first;
    while (line(first - 1).ends_with('\\'))
        --first;
    while (line(last).ends_with('\\'))
        ++last;
    const std::size_t start = offsetOf(first, 1);
    const std::string_view whole =
        trim(std::string_view(code_).substr(start, offsetOf(last, UINT_MAX) - start));
    return whole.starts_with('#') ? whole : "";
}

} // namespace clyde
