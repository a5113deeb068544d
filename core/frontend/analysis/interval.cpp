#include "frontend/analysis/interval.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

Integer magnitude(Integer value)
{
    return value < 0 ? -value : value;
}

Integer commonDivisor(Integer a, Integer b)
{
    return b == 0 ? magnitude(a) : commonDivisor(b, a % b);
}

/// The distance from `value` down to the nearest member of the series that holds `anchor`.
Integer distanceAbove(Integer value, Integer anchor, Integer stride)
{
    return ((value - anchor) % stride + stride) % stride;
}

template <typename Operation>
Interval fromCorners(const Interval& a, const Interval& b, Integer stride, Operation operation)
{
    const auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                          operation(a.high, b.low), operation(a.high, b.high)});
    return Interval::between(low, high, stride);
}

std::optional<Interval> multiply(const Interval& a, const Interval& b)
{
    // Every product below is at most four times this one.
    Integer largest = 0;
    if (__builtin_mul_overflow(std::max(magnitude(a.low), magnitude(a.high)),
                               std::max(magnitude(b.low), magnitude(b.high)), &largest) ||
        largest > Integer{1} << 100U)
        return std::nullopt;
    const Integer stride =
        commonDivisor(a.stride * b.stride, commonDivisor(a.stride * b.low, b.stride * a.low));
    return fromCorners(a, b, stride, [](Integer x, Integer y) { return x * y; });
}

std::optional<Interval> remainder(const Interval& a, const Interval& b)
{
    if (b.low <= 0)
        return std::nullopt;
    if (a.isSingle() && b.isSingle())
        return Interval::only(a.low % b.low);
    return Interval::between(std::clamp<Integer>(a.low, 1 - b.high, 0),
                             std::clamp<Integer>(a.high, 0, b.high - 1));
}

std::optional<Interval> shift(bool isLeft, const Interval& a, const Interval& count, unsigned bits)
{
    if (count.low < 0 || count.high >= bits)
        return std::nullopt;
    if (!isLeft)
        return fromCorners(a, count, 1, [](Integer x, Integer y) { return x >> y; });
    const Integer least = Integer{1} << count.low;
    return multiply(a, Interval::between(least, Integer{1} << count.high, least));
}

std::optional<Interval> bitwise(char op, const Interval& a, const Interval& b)
{
    if (a.isSingle() && b.isSingle())
        return Interval::only(op == '&' ? a.low & b.low
                                        : (op == '|' ? a.low | b.low : a.low ^ b.low));
    if (op == '&' && (a.low >= 0 || b.low >= 0))
        return Interval::between(
            0, std::min(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high));
    if (a.low < 0 || b.low < 0)
        return std::nullopt;
    Integer ones = 0;
    while (ones < std::max(a.high, b.high))
        ones = ones * 2 + 1;
    return Interval::between(0, ones);
}

} // namespace

Interval Interval::between(Integer low, Integer high, Integer stride)
{
    return {low, high, low == high ? 0 : std::max<Integer>(stride, 1)};
}

Interval Interval::of(const ExpressionType& type)
{
    if (type.isBool)
        return between(0, 1);
    const Integer count = Integer{1} << (infoOf(type.scalar).size * 8);
    return type.isSigned() ? between(-count / 2, count / 2 - 1) : between(0, count - 1);
}

Interval unite(const Interval& a, const Interval& b)
{
    return Interval::between(std::min(a.low, b.low), std::max(a.high, b.high),
                             commonDivisor(commonDivisor(a.stride, b.stride), a.low - b.low));
}

std::optional<Interval> clampTo(const Interval& a, Integer low, Integer high)
{
    const Integer stride = std::max<Integer>(a.stride, 1);
    low = std::max(low, a.low);
    high = std::min(high, a.high);
    low += (stride - distanceAbove(low, a.low, stride)) % stride;
    high -= distanceAbove(high, a.low, stride);
    if (low > high)
        return std::nullopt;
    return Interval::between(low, high, stride);
}

Interval widen(const Interval& old, const Interval& next, const Interval& limits)
{
    Interval wide = unite(old, next);
    if (wide.low < old.low && wide.low > limits.low)
        wide.low -= (wide.low - limits.low) / wide.stride * wide.stride;
    if (wide.high > old.high && wide.high < limits.high)
        wide.high += (limits.high - wide.high) / wide.stride * wide.stride;
    return wide;
}

std::optional<Interval> apply(std::string_view op, const Interval& a, const Interval& b,
                              unsigned bits)
{
    const Integer stride = commonDivisor(a.stride, b.stride);
    if (op == "+")
        return Interval::between(a.low + b.low, a.high + b.high, stride);
    if (op == "-")
        return Interval::between(a.low - b.high, a.high - b.low, stride);
    if (op == "*")
        return multiply(a, b);
    if (op == "/" && !b.mayBe(0))
        return fromCorners(a, b, 1, [](Integer x, Integer y) { return x / y; });
    if (op == "%")
        return remainder(a, b);
    if (op == "<<" || op == ">>")
        return shift(op == "<<", a, b, bits);
    if (op == "&" || op == "|" || op == "^")
        return bitwise(op[0], a, b);
    if (op == "min")
        return Interval::between(std::min(a.low, b.low), std::min(a.high, b.high));
    if (op == "max")
        return Interval::between(std::max(a.low, b.low), std::max(a.high, b.high));
    return std::nullopt;
}

} // namespace clyde::frontend
