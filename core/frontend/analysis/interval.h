#pragma once

#include "frontend/syntax/syntax.h"

#include <optional>

namespace clyde::frontend {

// The arithmetic that proofs rest on. Each operation gives a superset of the exact results for all
// members of its operands, in 128 bits, or no answer.

/// The integers `low`, `low + stride`, ... up to `high`. The stride is what proves that a tile
/// which starts below `w` also ends there. Arithmetic is exact: the caller decides about wrapping.
struct Interval {
    Integer low = 0;
    Integer high = 0;
    /// 0 for a single value.
    Integer stride = 0;

    static Interval only(Integer value) { return {value, value, 0}; }
    static Interval between(Integer low, Integer high, Integer stride = 1);
    /// Every value of an integer type.
    static Interval of(const ExpressionType& type);

    bool isSingle() const { return low == high; }
    bool isWithin(const Interval& other) const { return low >= other.low && high <= other.high; }
    bool mayBe(Integer value) const { return low <= value && value <= high; }
    bool isMultipleOf(Integer factor) const { return low % factor == 0 && stride % factor == 0; }
    bool operator==(const Interval&) const = default;
};

Interval unite(const Interval& a, const Interval& b);

/// The values of `a` from `low` to `high`; nothing if there is none.
std::optional<Interval> clampTo(const Interval& a, Integer low, Integer high);

/// A bound that moved from `old` to `next` jumps to that of `limits`, so that a loop's analysis
/// ends.
Interval widen(const Interval& old, const Interval& next, const Interval& limits);

/// `op` is one of C's arithmetic operators, "min" or "max". Nothing when no bound is known.
/// `bits` is the width of the type, to which OpenCL reduces the count of a shift.
std::optional<Interval> apply(std::string_view op, const Interval& a, const Interval& b,
                              unsigned bits);

} // namespace clyde::frontend
