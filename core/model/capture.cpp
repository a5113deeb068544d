#include "model/capture.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

/// 0 unless it is a whole number.
std::uint64_t launchNumber(std::string_view text)
{
    text = trim(text);
    std::uint64_t number = 0;
    return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

} // namespace

bool CaptureFilter::takesKernel(std::string_view name) const
{
    return kernels.empty() || std::ranges::any_of(kernels, [&](const std::string& pattern) {
               return matchesPattern(name, pattern);
           });
}

bool CaptureFilter::takesLaunch(std::uint64_t number) const
{
    return std::ranges::any_of(
        launches, [&](const auto& range) { return number >= range[0] && number <= range[1]; });
}

std::vector<std::array<std::uint64_t, 2>> parseLaunchNumbers(std::string_view text)
{
    std::vector<std::array<std::uint64_t, 2>> ranges;
    for (const std::string& item : split(trim(text) == "all" ? "1-" : text, ',')) {
        const std::vector<std::string> ends = split(item, '-');
        const std::uint64_t first = launchNumber(ends.front());
        const std::uint64_t last =
            trim(ends.back()).empty() ? UINT64_MAX : launchNumber(ends.back());
        if (ends.size() > 2 || first == 0 || last < first)
            throw Refusal(
                fmt::format("`{}` names no launches. They count from 1: write 7, 1-3, 10- or all",
                            excerpt(item)));
        ranges.push_back({first, last});
    }
    return ranges;
}

std::uint64_t parseByteSize(std::string_view text)
{
    const std::string lower = lowercase(trim(text));
    const std::size_t end = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const std::string_view unit = trim(std::string_view(lower).substr(end));
    const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
    const double number = toDouble(parseNumber(lower.substr(0, end)).value_or(0.0));
    const bool isUnit = unit.size() <= 1 || unit.substr(1) == "b" || unit.substr(1) == "ib";
    if (!isUnit || power == std::string_view::npos || number <= 0)
        throw Refusal(fmt::format("`{}` is no size: write one such as 500M or 8G", excerpt(text)));
    return static_cast<std::uint64_t>(
        std::min(std::ldexp(number, static_cast<int>(10 * power)), 1e18));
}

std::uint64_t Capture::madeCount() const
{
    std::uint64_t total = 0;
    for (const auto& [kernel, count] : launchCounts)
        total += count;
    return total;
}

std::uint64_t Capture::writtenCount() const
{
    return static_cast<std::uint64_t>(std::ranges::count_if(
        launches, [](const CapturedLaunch& each) { return !each.file.empty(); }));
}

} // namespace clyde
