#include "source/embedded_source.h"

#include "model/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace clyde {
namespace {

/// The names of the kernels that the text starts to declare.
std::vector<CodeText::Word> kernelsIn(const CodeText& text)
{
    std::vector<CodeText::Word> kernels;
    std::set<std::string> seen;
    std::size_t resume = 0;
    for (const CodeText::Word& word : text.words()) {
        if (word.start < resume)
            continue;
        const std::size_t next = text.code().find_first_not_of(" \t\r\n\f", word.end());
        const bool opens = next != std::string::npos && text.code()[next] == '(';
        if (word.text == "__attribute__" && opens) {
            resume = text.afterBrackets(next);
        } else if (word.text == "void" || word.text == "kernel" || word.text == "__kernel") {
            if (next == std::string::npos || !isIdentifierCharacter(text.code()[next]))
                seen.clear();
            else
                seen.insert(word.text == "void" ? "void" : "kernel");
        } else if (std::exchange(seen, {}).size() == 2 && opens) {
            kernels.push_back(word);
        }
    }
    return kernels;
}

/// It starts as a program's helpers do: with a directive, a type, a constant or a function.
bool looksLikeHelpers(const CodeText& text)
{
    const std::string_view code = trim(text.code());
    for (const char* start : {"#define ", "#pragma ", "#if", "#include"})
        if (code.starts_with(start))
            return true;
    for (const char* start : {"typedef ", "struct ", "constant ", "__constant "})
        if (code.starts_with(start) && contains(code, ";"))
            return true;
    const std::size_t open = text.code().find('(');
    const std::string_view head = trim(std::string_view(text.code()).substr(0, open));
    return open != std::string::npos && contains(head, " ") && contains(code, ";") &&
           std::ranges::all_of(
               head,
               [](char c) {
                   return isIdentifierCharacter(c) || c == '*' || trim({&c, 1}).empty();
               }) &&
           trim(std::string_view(text.code()).substr(text.afterBrackets(open))).starts_with('{');
}

/// The text stops in the middle of a function, so the program must add more to it.
bool isUnfinished(const std::string& source)
{
    const CodeText text(source);
    const auto count = [&](char c) { return std::ranges::count(text.code(), c); };
    return (count('{') > count('}') || count('(') > count(')') ||
            trim(text.code()).ends_with(')')) &&
           (looksLikeHelpers(text) || !kernelsIn(text).empty());
}

/// Adds the literal to the string so far, if the code between them makes them one.
bool extend(PlacedText& string, const StringLiteral& literal)
{
    const std::string& code = literal.codeBefore;
    const auto isJoined = [&](const char* by) {
        return code.starts_with(by) && code.ends_with(by);
    };
    const bool appends = code.ends_with("+=") || code.ends_with("<<") || code.ends_with(".append(");
    if (!code.empty() && code != "+" && code != "<<") {
        const bool fillsIn = (isJoined("+") || isJoined("<<")) && !contains(code, ";");
        const bool continues =
            code == "," || (appends && code.find(';') <= 1 && code.find(';') == code.rfind(';'));
        if (!(fillsIn || continues) || !isUnfinished(string.text))
            return false;
        if (fillsIn)
            string.addBlank(code, literal.start);
        else if (code == ",")
            string.add("\n", literal.start);
    }
    string.add(literal.value);
    return true;
}

std::vector<PlacedText> stringsIn(const std::string& text, HostLanguage language)
{
    const bool isPython = language == HostLanguage::Python;
    std::vector<PlacedText> strings;
    PlacedText string;
    bool isDocstring = false;
    for (const StringLiteral& literal : stringLiteralsIn(text, language)) {
        if (literal.start < text.size() && extend(string, literal))
            continue;
        const std::string& after = literal.codeBefore;
        const std::string_view use = std::string_view(after).substr(after.starts_with(')') ? 1 : 0);
        if (isPython && use.starts_with('%'))
            string = withBlanks(string, Template::Percent);
        else if (isPython)
            string = withBlanks(string,
                                use.starts_with(".format(") ? Template::Braces : Template::Dollar);
        if (!isDocstring)
            strings.push_back(std::move(string));
        string = literal.value;
        isDocstring = isPython && after.ends_with(';');
    }
    return strings;
}

/// The arguments of macros that turn them into strings. Nothing if a kernel stands in the open.
std::optional<std::vector<PlacedText>> stringizedIn(const std::string& host)
{
    // Only C++ has raw strings, which would pass for code here.
    std::string text = host;
    for (const StringLiteral& literal : stringLiteralsIn(host, HostLanguage::C))
        for (const std::size_t origin : literal.value.origins)
            text[origin] = ' ';
    const CodeText code(text);
    std::vector<PlacedText> strings;
    std::size_t end = 0;
    for (const CodeText::Word& kernel : kernelsIn(code)) {
        if (kernel.start < end)
            continue;
        std::size_t open = kernel.start;
        for (int depth = 0; open-- > 0 && (depth > 0 || code.code()[open] != '(');)
            depth += static_cast<int>(code.code()[open] == ')') -
                     static_cast<int>(code.code()[open] == '(');
        if (open == std::string::npos)
            return std::nullopt;
        end = code.afterBrackets(open);
        PlacedText& string = strings.emplace_back();
        for (std::size_t i = open + 1; i + 1 < end; ++i)
            string.add({&host[i], 1}, i);
    }
    return strings;
}

/// Any other C may be a kernel file, whose kernels come from macros or headers.
bool isProgram(const CodeText& text)
{
    return std::ranges::any_of(text.words(), [](const CodeText::Word& word) {
        return word.text == "main" || word.text == "std" || word.text == "cl_context" ||
               word.text == "clCreateProgramWithSource";
    });
}

} // namespace

bool isHostFileName(const std::string& path)
{
    static const std::set<std::string> endings{".py", ".c", ".cc", ".cpp", ".cxx", ".hpp"};
    return endings.contains(lowercase(std::filesystem::path(path).extension().string()));
}

std::optional<EmbeddedSource> EmbeddedSource::of(const std::string& path, const std::string& text)
{
    if (!isHostFileName(path))
        return std::nullopt;
    const bool isPython = lowercase(path).ends_with(".py");
    std::optional<std::vector<PlacedText>> strings =
        isPython ? std::vector<PlacedText>() : stringizedIn(text);
    if (!strings)
        return std::nullopt;
    std::ranges::move(stringsIn(text, isPython ? HostLanguage::Python : HostLanguage::C),
                      std::back_inserter(*strings));
    std::erase_if(*strings, [](const PlacedText& string) { return string.text.empty(); });
    std::ranges::sort(*strings, {}, [](const PlacedText& string) { return string.origins[0]; });

    PlacedText source;
    std::set<std::string> names;
    std::vector<std::pair<std::size_t, std::string>> repeated;
    for (const PlacedText& string : *strings) {
        const CodeText code(string.text);
        const auto kernels =
            contains(code.code(), "{") ? kernelsIn(code) : std::vector<CodeText::Word>();
        const auto known = std::ranges::find_if(
            kernels, [&](const CodeText::Word& kernel) { return names.contains(kernel.text); });
        if (known != kernels.end()) {
            repeated.emplace_back(string.origins[known->start], known->text);
        } else if (!kernels.empty() || looksLikeHelpers(code)) {
            for (const CodeText::Word& kernel : kernels)
                names.insert(kernel.text);
            source.add(string);
            source.add("\n", string.origins.back() + 1);
        }
    }
    if (names.empty() && (isPython || isProgram(CodeText(text))))
        throw Refusal(fmt::format("No string in {} holds a kernel. If the program reads its source "
                                  "or puts it together, use `clyde capture -o DIR -- PROGRAM`",
                                  path));
    if (names.empty())
        return std::nullopt;
    EmbeddedSource embedded(path, text, std::move(source));
    embedded.repeatedKernels_ = std::move(repeated);
    return embedded;
}

Location EmbeddedSource::inHost(const Location& where) const
{
    if (where.file != path_ || where.line == 0)
        return where;
    const std::size_t offset = source_.offsetOf(where.line, where.column);
    return host_.placeOf(placed_.origins[std::min(offset, placed_.origins.size() - 1)], path_);
}

std::vector<Finding> EmbeddedSource::warnings(const Bindings& defines) const
{
    std::vector<Finding> all;
    std::set<std::string> told;
    for (const auto& [origin, name] : placed_.blanks)
        if (findBinding(defines, name) == nullptr && told.insert(name).second)
            all.push_back(
                {FindingKind::Build,
                 fmt::format("the program fills this in, so it is read as the name `{}`", name),
                 host_.placeOf(origin, path_), Severity::Warning,
                 fmt::format("Give its value as a define: {}=VALUE.", name)});
    for (const auto& [origin, name] : repeatedKernels_)
        all.push_back(
            {FindingKind::Build,
             fmt::format("this string is left out, since an earlier one has a kernel `{}` too",
                         name),
             host_.placeOf(origin, path_), Severity::Warning,
             "Give the kernels different names, or capture the program's launches."});
    return all;
}

} // namespace clyde
