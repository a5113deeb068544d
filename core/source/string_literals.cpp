#include "source/string_literals.h"

#include "model/text.h"
#include "source/code_text.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace clyde {
namespace {

class LiteralScanner {
public:
    LiteralScanner(std::string_view text, HostLanguage language)
        : text_(text), isPython_(language == HostLanguage::Python)
    {
    }

    std::vector<StringLiteral> scan()
    {
        while (at_ < text_.size())
            step();
        literals_.push_back({{}, code_, at_});
        return std::move(literals_);
    }

private:
    bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
    void skipTo(std::string_view end) { at_ = std::min(text_.find(end, at_), text_.size()); }

    void step()
    {
        const char c = text_[at_];
        if (sees(isPython_ ? "#" : "//")) {
            skipTo("\n");
        } else if (!isPython_ && sees("/*")) {
            at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
        } else if (sees("\\\n")) {
            at_ += 2;
        } else if (c == '"' || c == '\'') {
            readLiteral("");
        } else if (isIdentifierCharacter(c)) {
            readWord();
        } else {
            depth_ += static_cast<int>(contains("([{", {&c, 1})) -
                      static_cast<int>(contains(")]}", {&c, 1}));
            if (c == '\n' && isPython_ && depth_ <= 0 && !code_.ends_with(';'))
                code_ += ';';
            else if (!trim({&c, 1}).empty())
                code_ += c;
            ++at_;
        }
    }

    void readWord()
    {
        const std::size_t start = at_;
        // C++ parts digits with apostrophes.
        const bool isNumber = !isPython_ && !isIdentifier(text_.substr(at_, 1));
        while (at_ < text_.size() && (isIdentifierCharacter(text_[at_]) || (isNumber && sees("'"))))
            ++at_;
        const std::string_view word = text_.substr(start, at_ - start);
        const bool isPrefix = word.size() <= 3 && (sees("\"") || sees("'")) && word != "if" &&
                              word.find_first_not_of(isPython_ ? "rRbBuUfF" : "uU8LR") == word.npos;
        if (isPrefix)
            readLiteral(lowercase(word));
        else
            code_ += word;
    }

    void readLiteral(const std::string& prefix)
    {
        const std::size_t start = at_;
        const bool isRaw = contains(prefix, "r");
        std::string end(isPython_ && (sees("\"\"\"") || sees("'''")) ? 3 : 1, text_[at_]);
        at_ += end.size();
        if (isRaw && !isPython_) {
            skipTo("(");
            end = ")" + std::string(text_.substr(start + 1, at_ - start - 1)) + "\"";
            at_ = std::min(at_ + 1, text_.size());
        }
        PlacedText value;
        while (at_ < text_.size() && !sees(end) && (end.size() > 1 || !sees("\n"))) {
            if (sees("\\") && !isRaw && at_ + 1 < text_.size()) {
                readEscape(value);
                continue;
            }
            for (int left = sees("\\") && isPython_ ? 2 : 1; left > 0 && at_ < text_.size();
                 --left, ++at_)
                value.add(text_.substr(at_, 1), at_);
        }
        at_ += sees(end) ? end.size() : 0;
        if (isPython_ || text_[start] == '"')
            literals_.push_back(
                {contains(prefix, "f") ? withBlanks(value, Template::Braces) : std::move(value),
                 std::exchange(code_, {}), start});
    }

    void readEscape(PlacedText& value)
    {
        constexpr std::string_view letters = "abfnrtv\\'\"?";
        constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
        const std::size_t start = at_;
        const char letter = text_[at_ + 1];
        const bool isHexadecimal = letter == 'x';
        const std::string_view digits =
            text_.substr(at_ + (isHexadecimal ? 2 : 1), isHexadecimal ? 2 : 3);
        unsigned code = 0;
        const char* after =
            std::from_chars(digits.begin(), digits.end(), code, isHexadecimal ? 16 : 8).ptr;
        at_ += 2;
        if (after != digits.begin()) {
            at_ = static_cast<std::size_t>(after - text_.begin());
            value.add(std::string(1, code != 0 ? static_cast<char>(code) : ' '), start);
        } else if (const std::size_t known = letters.find(letter); known != letters.npos) {
            value.add(meanings.substr(known, 1), start);
        } else if (letter != '\n') {
            value.add(text_.substr(start, 2), start);
        }
    }

    std::string_view text_;
    bool isPython_;
    std::size_t at_ = 0;
    int depth_ = 0;
    std::string code_ = ";";
    std::vector<StringLiteral> literals_;
};

/// How long the blank at the start of `rest` is; 0 if there is none.
std::size_t blankLength(std::string_view rest, Template kind)
{
    const auto upTo = [&](std::size_t last) { return last == rest.npos ? 0 : last + 1; };
    if (kind == Template::Percent)
        return rest.starts_with("%(") ? upTo(rest.find_first_of("sdifeguxr", rest.find(')'))) : 0;
    if (rest.starts_with(kind == Template::Braces ? "{" : "${"))
        return upTo(rest.find('}'));
    if (kind == Template::Braces || !rest.starts_with('$'))
        return 0;
    return static_cast<std::size_t>(
        std::find_if_not(rest.begin() + 1, rest.end(), isIdentifierCharacter) - rest.begin());
}

} // namespace

void PlacedText::add(std::string_view bytes, std::size_t origin)
{
    text += bytes;
    origins.resize(text.size(), origin);
}

void PlacedText::add(const PlacedText& more)
{
    text += more.text;
    origins.insert(origins.end(), more.origins.begin(), more.origins.end());
    blanks.insert(blanks.end(), more.blanks.begin(), more.blanks.end());
}

void PlacedText::addBlank(std::string_view expression, std::size_t origin)
{
    std::vector<CodeText::Word> names = CodeText(std::string(expression)).words();
    std::erase_if(names, [](const CodeText::Word& word) { return !isIdentifier(word.text); });
    add(blanks.emplace_back(origin, names.empty() ? "BLANK" : names.back().text).second, origin);
}

std::vector<StringLiteral> stringLiteralsIn(std::string_view text, HostLanguage language)
{
    return LiteralScanner(text, language).scan();
}

PlacedText withBlanks(const PlacedText& source, Template kind)
{
    PlacedText result{.blanks = source.blanks};
    for (std::size_t i = 0; i < source.text.size();) {
        const std::string_view rest = std::string_view(source.text).substr(i);
        const bool isMark =
            rest[0] == static_cast<char>(kind) || (kind == Template::Braces && rest[0] == '}');
        const bool isDoubled = isMark && rest.size() > 1 && rest[1] == rest[0];
        const std::size_t length = isMark && !isDoubled ? blankLength(rest, kind) : 0;
        if (length > 0)
            result.addBlank(rest.substr(0, std::min(length, rest.find_first_of(":!)"))),
                            source.origins[i]);
        else
            result.add(rest.substr(0, 1), source.origins[i]);
        i += std::max<std::size_t>(length, isDoubled ? 2 : 1);
    }
    return result;
}

} // namespace clyde
