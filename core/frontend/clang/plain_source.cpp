#include "frontend/clang/plain_source.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

unsigned lineBreaksIn(std::string_view text)
{
    return static_cast<unsigned>(std::ranges::count(text, '\n'));
}

} // namespace

std::string plainDefinitionOf(const std::string& macro, bool isDebug)
{
    std::string usual = fmt::format("#define {}(...) ((void)0)", macro);
    std::string fixed =
        fmt::format("#define {}({}) ((void)0)", macro, macro == "assert" ? "a" : "a, b, c");
    if (macro == "PRINT" && isDebug)
        usual = "#define __CLYDE_PRINT(format, ...) printf(format \"%s\", __VA_ARGS__)\n"
                "#define PRINT(...) __CLYDE_PRINT(__VA_ARGS__, \"\\n\")";
    if (macro == "PRINT")
        fixed = isDebug ? "#define PRINT printf" : "#define PRINT (void)sizeof";
    // NVIDIA has variadic macros only in OpenCL C 3.0, which is its default.
    return fmt::format(
        "#if defined(__NV_CL_C_VERSION) && __OPENCL_C_VERSION__ < 300\n{}\n#else\n{}\n#endif\n",
        fixed, usual);
}

void PlainSource::prepend(const std::string& text)
{
    text_.insert(0, text);
    lines_ += lineBreaksIn(text);
    for (Run& run : runs_)
        run.firstLine += lineBreaksIn(text);
}

void PlainSource::append(const std::string& file, std::string_view fileText, std::size_t begin,
                         std::size_t end)
{
    const std::string_view before = fileText.substr(0, begin);
    const unsigned line = lineBreaksIn(before) + 1;
    const std::size_t column = begin - (before.rfind('\n') + 1);
    const std::string name =
        replaceAll(replaceAll(replaceAll(file, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    // Two line breaks, in case the text ends in a backslash.
    const std::string piece =
        fmt::format("#line {} \"{}\"\n{}{}\n\n", line, name, std::string(column, ' '),
                    fileText.substr(begin, end - begin));
    runs_.push_back({lines_ + 2, {file, line}});
    lines_ += lineBreaksIn(piece);
    text_ += piece;
}

Location PlainSource::locate(unsigned line, unsigned column) const
{
    const auto after = std::ranges::upper_bound(runs_, line, {}, &Run::firstLine);
    if (after == runs_.begin() || line > lines_)
        return {};
    const Run& run = *std::prev(after);
    return {run.origin.file, run.origin.line + line - run.firstLine, column};
}

} // namespace clyde::frontend
