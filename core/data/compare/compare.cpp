#include "data/compare/compare.h"

#include "model/text.h"

#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

/// The position of a float among all floats of its type, so that a difference counts ULPs.
std::int64_t ordinalOf(const std::byte* at, unsigned size)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, size);
    const std::uint64_t sign = std::uint64_t{1} << (size * 8 - 1);
    const auto magnitude = static_cast<std::int64_t>(bits & (sign - 1));
    return (bits & sign) != 0 ? -magnitude : magnitude;
}

struct Distance {
    long double error = -1;
    long double ulps = 0;
};

/// How far apart two numbers are, or nothing if they agree.
std::optional<Distance> disagreement(const std::byte* actual, const std::byte* expected,
                                     Scalar scalar, const Tolerance& tolerance)
{
    const long double a = exactValue(loadNumber(actual, scalar));
    const long double e = exactValue(loadNumber(expected, scalar));
    if (a == e || (std::isnan(a) && std::isnan(e)))
        return std::nullopt;
    if (!std::isfinite(a) || !std::isfinite(e))
        return Distance{HUGE_VALL, HUGE_VALL};
    const long double error = std::fabs(a - e);
    const unsigned size = infoOf(scalar).size;
    const long double ulps = isFloating(scalar)
                                 ? std::fabs(static_cast<long double>(ordinalOf(actual, size)) -
                                             static_cast<long double>(ordinalOf(expected, size)))
                                 : error;
    if (error <= tolerance.absolute + tolerance.relative * std::fabs(e) ||
        ulps <= static_cast<long double>(tolerance.ulps))
        return std::nullopt;
    return Distance{error, ulps};
}

struct Disagreement {
    std::uint64_t index = 0;
    const Leaf* leaf = nullptr;
    Distance distance;
};

void widenToInclude(Mismatch& mismatch, const Shape& shape, std::uint64_t index)
{
    mismatch.from.resize(shape.size(), UINT64_MAX);
    mismatch.to.resize(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
        mismatch.from[axis] = std::min(mismatch.from[axis], index % shape[axis]);
        mismatch.to[axis] = std::max(mismatch.to[axis], index % shape[axis]);
    }
}

/// "[3..7, 0..15]".
std::string boxText(const Mismatch& mismatch)
{
    std::vector<std::string> axes;
    for (std::size_t axis = 0; axis < mismatch.from.size(); ++axis)
        axes.push_back(mismatch.from[axis] == mismatch.to[axis]
                           ? std::to_string(mismatch.from[axis])
                           : fmt::format("{}..{}", mismatch.from[axis], mismatch.to[axis]));
    return "[" + join(axes, ", ") + "]";
}

/// "5, or 9,437,184 ULPs".
std::string distanceText(const Disagreement& at)
{
    const auto [error, ulps] = at.distance;
    std::string text = fmt::format("{:.3g}", static_cast<double>(error));
    if (isFloating(at.leaf->scalar) && std::isfinite(error))
        text += fmt::format(", or {} ULP{}", groupedDigits(static_cast<std::uint64_t>(ulps)),
                            ulps == 1 ? "" : "s");
    return text;
}

} // namespace

std::optional<Finding> compareArrays(const std::string& name, const Array& actual,
                                     const Array& expected, const Tolerance& tolerance,
                                     std::string_view expectedFrom)
{
    Finding finding{.kind = FindingKind::Mismatch, .buffer = name, .count = 0};
    if (actual.count() != expected.count() || actual.element != expected.element) {
        finding.count = 1;
        finding.message = fmt::format("{} has {} of {}, but {} {} of {}", name,
                                      counted(actual.count(), "element"), actual.element.name,
                                      expectedFrom, expected.count(), expected.element.name);
        return finding;
    }

    const std::vector<Leaf> leaves = leavesOf(actual.element);
    Disagreement first;
    Disagreement worst;
    Mismatch mismatch;
    for (std::uint64_t i = 0, count = actual.count(); i < count; ++i) {
        if (std::memcmp(actual.at(i), expected.at(i), actual.element.size) == 0)
            continue;
        bool differs = false;
        for (const Leaf& leaf : leaves) {
            const auto distance = disagreement(
                actual.at(i) + leaf.offset, expected.at(i) + leaf.offset, leaf.scalar, tolerance);
            if (!distance)
                continue;
            differs = true;
            if (first.leaf == nullptr)
                first = {i, &leaf, *distance};
            if (distance->error > worst.distance.error)
                worst = {i, &leaf, *distance};
            mismatch.largestUlps =
                std::max(mismatch.largestUlps, static_cast<double>(distance->ulps));
        }
        finding.count += differs ? 1 : 0;
        if (differs)
            widenToInclude(mismatch, actual.shape, i);
    }
    if (first.leaf == nullptr || worst.leaf == nullptr)
        return std::nullopt;

    const auto describe = [&](const Disagreement& at) {
        const std::string& member = at.leaf->name;
        return fmt::format("{}{}{}{} = {}, but {} {}", name, indexText(actual.shape, at.index),
                           member.empty() || member[0] == '[' ? "" : ".", member,
                           toText(actual.number(at.index, *at.leaf)), expectedFrom,
                           toText(expected.number(at.index, *at.leaf)));
    };
    finding.element = static_cast<std::int64_t>(first.index);
    const bool isOne = first.index == worst.index && first.leaf == worst.leaf;
    finding.message = fmt::format("{} differs in {} of {}; first{} worst: {} (off by {})", name,
                                  finding.count, counted(actual.count(), "element"),
                                  isOne ? " and" : ": " + describe(first) + ";", describe(worst),
                                  distanceText(worst));
    if (finding.count > 1 && finding.count < actual.count())
        finding.advice = fmt::format("They all lie in {}{}.", name, boxText(mismatch));
    mismatch.worstElement = worst.index;
    mismatch.largestError = static_cast<double>(worst.distance.error);
    finding.mismatch = std::move(mismatch);
    return finding;
}

double largestError(const Array& actual, const Array& expected)
{
    const std::vector<Leaf> leaves = leavesOf(actual.element);
    long double largest = 0;
    for (std::uint64_t i = 0, count = actual.count(); i < count; ++i)
        if (std::memcmp(actual.at(i), expected.at(i), actual.element.size) != 0)
            for (const Leaf& leaf : leaves)
                largest =
                    std::max(largest, disagreement(actual.at(i) + leaf.offset,
                                                   expected.at(i) + leaf.offset, leaf.scalar, {})
                                          .value_or(Distance())
                                          .error);
    return static_cast<double>(largest);
}

} // namespace clyde
