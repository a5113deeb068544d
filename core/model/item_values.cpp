#include "model/item_values.h"

#include "model/text.h"

#include <algorithm>

namespace clyde {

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

} // namespace clyde
