#pragma once

#include <fmt/core.h>
#include <string>
#include <vector>

namespace clyde::frontend {

/// The function-like macros of a .cl file, expanded here rather than by the driver. So a pass keeps
/// its OpenCL C in a file of that language, and the driver's messages point at plain text.
class Snippets {
public:
    constexpr explicit Snippets(std::string_view file) : file_(file) {}

    template <typename... Arguments>
    std::string operator()(std::string_view name, const Arguments&... arguments) const
    {
        return expand(name, {fmt::format("{}", arguments)...});
    }

private:
    std::string expand(std::string_view name, const std::vector<std::string>& arguments) const;

    std::string_view file_;
};

} // namespace clyde::frontend
