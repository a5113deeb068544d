#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clyde {

enum class Encoding { Utf8, Utf8WithMark, Utf16Little, Utf16Big, Latin1 };

struct DecodedText {
    std::string utf8;
    Encoding encoding = Encoding::Utf8;
};

/// Reads text as editors and spreadsheets save it. Nothing if the bytes are not text.
std::optional<DecodedText> decodeText(std::string bytes);

/// Nothing if `encoding` cannot hold one of the characters.
std::optional<std::string> encodeText(std::string_view utf8, Encoding encoding);

} // namespace clyde
