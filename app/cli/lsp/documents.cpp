#include "cli/lsp/documents.h"

#include "model/text.h"

#include <charconv>
#include <fmt/core.h>
#include <locale>

namespace clyde::lsp {
namespace {

/// How many UTF-16 units a byte of UTF-8 adds.
unsigned unitsOf(char byte)
{
    const auto bits = static_cast<unsigned char>(byte);
    return bits >= 0xF0 ? 2 : static_cast<unsigned>((bits & 0xC0U) != 0x80U);
}

Json positionOf(const CodeText& text, std::size_t offset)
{
    const Location where = text.placeOf(offset);
    unsigned units = 0;
    for (const char byte : text.line(where.line).substr(0, where.column - 1))
        units += unitsOf(byte);
    return {{"line", where.line - 1}, {"character", units}};
}

} // namespace

std::string Documents::pathOf(const std::string& uri)
{
    constexpr std::string_view scheme = "file://";
    // Text that has no file yet is taken to lie in the working folder.
    if (!uri.starts_with(scheme))
        return canonicalPath(replaceAll(plainFileName(uri), "/", "_") + ".cl");
    std::string path;
    for (std::size_t at = uri.find('/', scheme.size()); at < uri.size(); ++at) {
        unsigned code = static_cast<unsigned char>(uri[at]);
        if (uri[at] == '%' && at + 2 < uri.size() &&
            std::from_chars(&uri[at + 1], &uri[at + 3], code, 16).ptr == &uri[at + 3])
            at += 2;
        path += static_cast<char>(code);
    }
    return canonicalPath(path);
}

std::string Documents::uriOf(const std::string& path) const
{
    const std::string canonical = canonicalPath(path);
    if (uris_.contains(canonical))
        return uris_.at(canonical);
    std::string uri = "file://";
    for (const char c : canonical)
        uri += std::isalnum(c, std::locale::classic()) || contains("/-._~", {&c, 1})
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return uri;
}

void Documents::open(const std::string& uri, std::string text)
{
    const std::string path = pathOf(uri);
    texts_[path] = std::move(text);
    uris_[path] = uri;
    forgetFiles();
}

void Documents::close(const std::string& path)
{
    texts_.erase(path);
    forgetFiles();
}

const CodeText& Documents::textOf(const std::string& path)
{
    if (const auto known = read_.find(path); known != read_.end())
        return known->second;
    try {
        return read_.try_emplace(path, currentTextOf(canonicalPath(path), texts_)).first->second;
    } catch (const Refusal&) {
        return read_.try_emplace(path, "").first->second;
    }
}

std::size_t Documents::offsetOf(const std::string& path, const Json& position)
{
    const CodeText& text = textOf(path);
    const unsigned line = position.at("line").get<unsigned>() + 1;
    const auto wanted = position.at("character").get<unsigned>();
    unsigned column = 1;
    unsigned units = 0;
    for (const char byte : text.line(line)) {
        units += unitsOf(byte);
        if (units > wanted)
            break;
        ++column;
    }
    return text.offsetOf(line, column);
}

Json Documents::rangeOf(const std::string& path, std::size_t begin, std::size_t end)
{
    const CodeText& text = textOf(path);
    return {{"start", positionOf(text, begin)}, {"end", positionOf(text, end)}};
}

Json Documents::nameRangeAt(const Location& where)
{
    const CodeText& text = textOf(where.file);
    const std::size_t begin = text.offsetOf(where.line, where.column);
    std::size_t end = begin;
    while (isIdentifierCharacter(text.text()[end]))
        ++end;
    return rangeOf(where.file, begin, end);
}

Json Documents::locationOf(const Location& where)
{
    return {{"uri", uriOf(where.file)}, {"range", nameRangeAt(where)}};
}

Json Documents::editsOf(const std::string& path, const std::vector<TextEdit>& edits)
{
    const CodeText& text = textOf(path);
    Json all = Json::array();
    for (const TextEdit& edit : edits)
        all.push_back({{"range", rangeOf(path, text.offsetOf(edit.line, edit.column),
                                         text.offsetOf(edit.endLine, edit.endColumn))},
                       {"newText", edit.text}});
    return all;
}

} // namespace clyde::lsp
