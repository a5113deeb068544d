#include "data/launches/toml_text.h"

#include <algorithm>
#include <sstream>
#include <toml++/toml.h>

namespace clyde {

std::string tomlString(std::string_view text)
{
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(std::string(text)),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlKey(std::string_view name)
{
    const auto isBare = [](unsigned char c) {
        return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '-');
    };
    return !name.empty() && std::ranges::all_of(name, isBare) ? std::string(name)
                                                              : tomlString(name);
}

} // namespace clyde
