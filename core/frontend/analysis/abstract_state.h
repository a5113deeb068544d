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
