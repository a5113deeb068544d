#include "model/timeline.h"

#include "model/packing.h"

#include <algorithm>

namespace clyde {

std::span<const Timeline::Span> Timeline::Row::between(std::int64_t from, std::int64_t to) const
{
    const auto first = std::ranges::lower_bound(spans, from, {}, &Span::end);
    return {first, std::ranges::upper_bound(first, spans.end(), to, {}, &Span::start)};
}

std::span<const Timeline::Arrow> Timeline::arrowsBetween(std::int64_t from, std::int64_t to) const
{
    const auto head = [this](const Arrow& arrow) { return headOf(arrow); };
    const auto first = std::ranges::lower_bound(arrows, from, {}, head);
    return {first, std::ranges::upper_bound(first, arrows.end(), to, {}, head)};
}

std::string packTimeline(const Timeline& timeline)
{
    return packed(timeline);
}

Timeline unpackTimeline(std::string_view bytes)
{
    return unpacked<Timeline>(bytes);
}

} // namespace clyde
