#pragma once

#include "frontend/analysis/interval.h"

#include <vector>

namespace clyde::frontend {

/// What is known of an integer, or of a pointer.
struct Known {
    /// For a pointer, its offset in bytes into its object.
    Interval range;
    /// For a pointer, the least size that its object can have.
    Integer objectSize = 0;
    /// The kernel's parameter that the object is, if it is just one.
    std::optional<unsigned> parameter;
    /// For a pointer: its object starts at a multiple of this in the whole buffer or variable.
    std::uint64_t objectAlignment = std::uint64_t{1} << 32U;
    /// It comes from signed arithmetic that may overflow. A compiler may assume that it does not,
    /// and drop any test or mask of the result, so nothing narrows such a value.
    bool mayBeUndefined = false;

    bool operator==(const Known&) const = default;
};

/// Nothing stands for any value at all.
using Value = std::optional<Known>;

Value unite(const Value& a, const Value& b);

/// The variables of one call of a function, at one point in it.
struct State {
    bool isReached = false;
    /// By `Variable::index`; empty when the point is not reached.
    std::vector<Value> values;

    void add(const State& other);
    bool operator==(const State&) const = default;
};

} // namespace clyde::frontend
