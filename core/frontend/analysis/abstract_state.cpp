#include "frontend/analysis/abstract_state.h"

#include <algorithm>

namespace clyde::frontend {

Value unite(const Value& a, const Value& b)
{
    if (!a || !b)
        return std::nullopt;
    return Known{unite(a->range, b->range), std::min(a->objectSize, b->objectSize),
                 a->parameter == b->parameter ? a->parameter : std::nullopt,
                 std::min(a->objectAlignment, b->objectAlignment),
                 a->mayBeUndefined || b->mayBeUndefined};
}

void State::add(const State& other)
{
    if (!isReached)
        *this = other;
    else if (other.isReached)
        std::ranges::transform(values, other.values, values.begin(),
                               [](const Value& a, const Value& b) { return unite(a, b); });
}

} // namespace clyde::frontend
