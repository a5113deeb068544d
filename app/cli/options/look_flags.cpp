#include "cli/options/look_flags.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

std::uint64_t wholeNumber(std::string_view text, std::string_view flag, std::string_view form)
{
    const std::optional<Number> number = parseNumber(trim(text));
    if (!number || toDouble(*number) < 0 || number->index() > 1)
        throw Refusal(
            fmt::format("{} takes {}, and `{}` is no whole number", flag, form, excerpt(text)));
    return static_cast<std::uint64_t>(exactValue(*number));
}

Size3 itemOf(const std::string& text, std::string_view flag)
{
    const std::vector<std::string> parts = split(text, ',');
    if (parts.size() > 3)
        throw Refusal(fmt::format("{} takes at most three numbers", flag));
    Size3 item{};
    std::ranges::transform(parts, item.begin(), [&](const std::string& part) {
        return wholeNumber(part, flag, "X[,Y[,Z]]");
    });
    return item;
}

/// Takes "12" or "a.h:12" off the front of `parts`.
Location takeLine(std::vector<std::string>& parts, std::string_view flag, std::string_view form)
{
    const bool hasFile =
        parts.size() > 1 && !parseNumber(trim(parts[0])) && parseNumber(trim(parts[1]));
    Location where{hasFile ? parts[0] : "",
                   static_cast<unsigned>(wholeNumber(parts[hasFile ? 1 : 0], flag, form)), 1};
    parts.erase(parts.begin(), parts.begin() + (hasFile ? 2 : 1));
    return where;
}

std::optional<Location> lineNamed(const std::string& text, std::string_view flag)
{
    if (text.empty())
        return std::nullopt;
    std::vector<std::string> parts = split(text, ':');
    const Location line = takeLine(parts, flag, "[FILE:]LINE");
    // A place that is copied from a finding has a column too.
    if (parts.size() > 1 || (parts.size() == 1 && !parseNumber(trim(parts[0]))))
        throw Refusal(fmt::format("{} takes [FILE:]LINE, and at most a column after it", flag));
    return line;
}

} // namespace

std::optional<Questions> questionsOf(const LookFlags& flags)
{
    Questions questions{.step = flags.step,
                        .failuresOnLine = lineNamed(flags.whoFailed, "--who-failed"),
                        .wantsCoverage = flags.wantsCoverage};
    if (!flags.frame.empty())
        questions.frame = wholeNumber(flags.frame, "--frame", "a frame's number");
    if (!flags.item.empty()) {
        questions.trace = {.items = {itemOf(flags.item, "--item")},
                           .skipped = flags.from - 1,
                           .showsLocalMemory = flags.showsLocalMemory};
        if (!flags.versus.empty())
            questions.trace->items.push_back(itemOf(flags.versus, "--versus"));
        questions.trace->around = lineNamed(flags.around, "--around");
    }
    for (const std::string& text : flags.probes) {
        std::vector<std::string> parts = split(text, ':');
        const Location line = takeLine(parts, "--probe", "LINE:EXPR");
        questions.probes.push_back({line, join(parts, ":"), visitNamed(flags.visit), text});
    }
    if (const std::size_t open = flags.whoWrote.find('[');
        open != std::string::npos && flags.whoWrote.ends_with(']'))
        questions.writers = {
            flags.whoWrote.substr(0, open),
            wholeNumber(flags.whoWrote.substr(open + 1, flags.whoWrote.size() - open - 2),
                        "--who-wrote", "NAME[INDEX]")};
    else if (!flags.whoWrote.empty())
        throw Refusal("--who-wrote takes NAME[INDEX], such as out[17]");
    if (questions.trace || !questions.probes.empty() || questions.writers ||
        questions.failuresOnLine || questions.wantsCoverage)
        return questions;
    if (questions.frame)
        throw Refusal("--frame chooses where a trace or a probe looks. For the number of frames "
                      "to run, write --frames");
    return std::nullopt;
}

} // namespace clyde
