#include "model/item_values.h"

#include "model/text.h"

#include <algorithm>
#include <bit>
#include <fmt/core.h>
#include <numeric>
#include <span>

namespace clyde {
namespace {

using Run = std::array<std::uint64_t, 2>;

/// Neighbouring rows of one slice in which the same work-items fail.
struct Band {
    Run rows{};
    std::vector<Run> columns;
};

std::vector<Band> bandsOf(const std::vector<Run>& runs, const Size3& global)
{
    std::vector<Band> rows;
    for (const auto& [first, last] : runs) {
        for (std::uint64_t row = first / global[0]; row <= last / global[0]; ++row) {
            if (rows.empty() || rows.back().rows[0] != row)
                rows.push_back({{row, row}});
            const std::uint64_t start = row * global[0];
            rows.back().columns.push_back(
                {std::max(first, start) - start, std::min(last - start, global[0] - 1)});
        }
    }
    std::vector<Band> bands;
    for (Band& row : rows) {
        if (!bands.empty() && bands.back().rows[1] + 1 == row.rows[0] &&
            row.rows[0] % global[1] != 0 && bands.back().columns == row.columns)
            ++bands.back().rows[1];
        else
            bands.push_back(std::move(row));
    }
    return bands;
}

std::string runText(const Run& run, std::uint64_t offset)
{
    return run[0] == run[1] ? std::to_string(run[0] + offset)
                            : fmt::format("{} to {}", run[0] + offset, run[1] + offset);
}

std::string bandText(const Band& band, const NDRange& range)
{
    constexpr std::size_t mostRuns = 12;
    const auto shown = std::span(band.columns).first(std::min(band.columns.size(), mostRuns));
    std::string text =
        join(mapped(shown, [&](const Run& run) { return runText(run, range.offset[0]); }), ", ");
    if (shown.size() < band.columns.size())
        text += (shown.size() + 1 < band.columns.size() ? ", ..., " : ", ") +
                runText(band.columns.back(), range.offset[0]);
    const std::uint64_t height = range.global[1];
    if (range.dimensions > 1)
        text =
            fmt::format("x {}; y {}", text,
                        runText({band.rows[0] % height, band.rows[1] % height}, range.offset[1]));
    if (range.dimensions > 2)
        text += fmt::format("; z {}", band.rows[0] / height + range.offset[2]);
    return text;
}

} // namespace

std::uint64_t visitNamed(std::string_view name)
{
    if (name == "first" || name == "last")
        return name == "first" ? 1 : 0;
    const std::optional<Number> number = parseNumber(trim(name));
    if (!number || number->index() > 1 || toDouble(*number) < 1)
        throw Refusal("A probe's visit is first, last, or a number from 1");
    return static_cast<std::uint64_t>(exactValue(*number));
}

std::string ProbedValues::idTextOf(std::uint64_t item) const
{
    Size3 id = itemNumbered(item, range.global);
    std::ranges::transform(id, range.offset, id.begin(), std::plus());
    return idText(id, range.dimensions);
}

std::vector<Number> ProbedValues::lanesAt(std::uint64_t item) const
{
    std::vector<Number> lanes(type.count);
    for (std::uint64_t lane = 0; lane < type.count; ++lane)
        lanes[lane] = at(item, lane);
    return lanes;
}

std::string ProbedValues::textAt(std::uint64_t item) const
{
    const std::string text = join(mapped(lanesAt(item), toText), ", ");
    return type.count > 1 ? "(" + text + ")" : text;
}

std::uint64_t FailingItems::count() const
{
    return std::transform_reduce(bits.begin(), bits.end(), std::uint64_t{0}, std::plus(),
                                 std::popcount<std::uint64_t>);
}

std::vector<Run> FailingItems::runs() const
{
    std::vector<Run> runs;
    for (std::size_t word = 0; word < bits.size(); ++word) {
        for (std::uint64_t left = bits[word]; left != 0; left &= left - 1) {
            const std::uint64_t item = word * 64 + static_cast<unsigned>(std::countr_zero(left));
            if (runs.empty() || runs.back()[1] + 1 != item)
                runs.push_back({item, item});
            runs.back()[1] = item;
        }
    }
    return runs;
}

std::vector<std::string> FailingItems::describe(std::size_t mostLines) const
{
    const std::vector<Band> bands = bandsOf(runs(), range.global);
    std::vector<std::string> lines =
        mapped(std::span(bands).first(std::min(bands.size(), mostLines)),
               [this](const Band& band) { return bandText(band, range); });
    if (bands.size() > mostLines + 1)
        lines.emplace_back("...");
    if (bands.size() > mostLines)
        lines.push_back(bandText(bands.back(), range));
    return lines;
}

} // namespace clyde
