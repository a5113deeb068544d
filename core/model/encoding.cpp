#include "model/encoding.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

void appendUtf8(std::string& text, char32_t code)
{
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const unsigned following = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
    text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
    for (unsigned i = following; i-- > 0;)
        text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// Takes one character off the front of `text`; nothing if it is not valid UTF-8.
std::optional<char32_t> takeUtf8(std::string_view& text)
{
    const auto lead = static_cast<unsigned char>(text[0]);
    const unsigned following = lead < 0x80 ? 0 : (lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3));
    if ((lead >= 0x80 && lead < 0xC2) || lead > 0xF4 || text.size() <= following)
        return std::nullopt;
    char32_t code = following == 0 ? lead : lead & (0x3FU >> following);
    for (unsigned i = 1; i <= following; ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if ((byte & 0xC0U) != 0x80U)
            return std::nullopt;
        code = (code << 6U) | (byte & 0x3FU);
    }
    text.remove_prefix(following + 1);
    return code;
}

bool isUtf8(std::string_view text)
{
    while (!text.empty())
        if (!takeUtf8(text))
            return false;
    return true;
}

std::string fromUtf16(std::string_view bytes, bool bigEndian)
{
    const auto unit = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return bigEndian ? first * 256U + second : second * 256U + first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >= 0xD800 && code < 0xDC00 && at + 3 < bytes.size()) {
            at += 2;
            code = 0x10000 + ((code - 0xD800) << 10U) + (unit(at) & 0x3FFU);
        }
        if (at > 0 || code != 0xFEFF)
            appendUtf8(text, code);
    }
    return text;
}

/// Without a mark, UTF-16 shows itself by a zero in every other byte of its ASCII start.
std::optional<Encoding> utf16Kind(std::string_view bytes)
{
    if (bytes.starts_with("\xFF\xFE"))
        return Encoding::Utf16Little;
    if (bytes.starts_with("\xFE\xFF"))
        return Encoding::Utf16Big;
    if (bytes.size() < 4 || bytes.size() % 2 != 0)
        return std::nullopt;
    if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0)
        return Encoding::Utf16Little;
    if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0)
        return Encoding::Utf16Big;
    return std::nullopt;
}

} // namespace

std::optional<DecodedText> decodeText(std::string bytes)
{
    DecodedText text;
    if (const auto utf16 = utf16Kind(bytes)) {
        text = {fromUtf16(bytes, utf16 == Encoding::Utf16Big), *utf16};
    } else if (bytes.starts_with(utf8Mark)) {
        text = {bytes.substr(utf8Mark.size()), Encoding::Utf8WithMark};
    } else if (isUtf8(bytes)) {
        text.utf8 = std::move(bytes);
    } else {
        text.encoding = Encoding::Latin1;
        for (const char byte : bytes)
            appendUtf8(text.utf8, static_cast<unsigned char>(byte));
    }
    // Sources dumped from a C string often keep its terminator.
    while (text.utf8.ends_with('\0') && text.utf8.size() > 1)
        text.utf8.pop_back();
    if (text.utf8.find('\0') != std::string::npos)
        return std::nullopt;
    return text;
}

std::optional<std::string> encodeText(std::string_view utf8, Encoding encoding)
{
    if (encoding == Encoding::Utf8)
        return std::string(utf8);
    if (encoding == Encoding::Utf8WithMark)
        return std::string(utf8Mark).append(utf8);

    std::string bytes;
    const auto appendUnit = [&](char32_t unit) {
        bytes += static_cast<char>(encoding == Encoding::Utf16Big ? unit >> 8U : unit);
        bytes += static_cast<char>(encoding == Encoding::Utf16Big ? unit : unit >> 8U);
    };
    if (encoding != Encoding::Latin1)
        appendUnit(0xFEFF);
    while (!utf8.empty()) {
        const auto code = takeUtf8(utf8);
        if (!code || (encoding == Encoding::Latin1 && *code > 0xFF))
            return std::nullopt;
        if (encoding == Encoding::Latin1) {
            bytes += static_cast<char>(*code);
        } else if (*code < 0x10000) {
            appendUnit(*code);
        } else {
            appendUnit(0xD800 + ((*code - 0x10000) >> 10U));
            appendUnit(0xDC00 + (*code & 0x3FFU));
        }
    }
    return bytes;
}

} // namespace clyde
