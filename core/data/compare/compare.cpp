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

/// How far apart two numbers are, or nothing if they agree.
std::optional<long double> disagreement(const std::byte* actual, const std::byte* expected,
                                        Scalar scalar, const Tolerance& tolerance)
{
    const long double a = exactValue(loadNumber(actual, scalar));
    const long double e = exactValue(loadNumber(expected, scalar));
    if (a == e || (std::isnan(a) && std::isnan(e)))
        return std::nullopt;
    if (!std::isfinite(a) || !std::isfinite(e))
        return HUGE_VALL;
    const long double error = std::fabs(a - e);
    const unsigned size = infoOf(scalar).size;
    const long double ulps = isFloating(scalar)
                                 ? std::fabs(static_cast<long double>(ordinalOf(actual, size)) -
                                             static_cast<long double>(ordinalOf(expected, size)))
                                 : error;
    if (error <= tolerance.absolute + tolerance.relative * std::fabs(e) ||
        ulps <= static_cast<long double>(tolerance.ulps))
        return std::nullopt;
    return error;
}

struct Disagreement {
    std::uint64_t index = 0;
    const Leaf* leaf = nullptr;
    long double error = -1;
};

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
    for (std::uint64_t i = 0, count = actual.count(); i < count; ++i) {
        if (std::memcmp(actual.at(i), expected.at(i), actual.element.size) == 0)
            continue;
        bool differs = false;
        for (const Leaf& leaf : leaves) {
            const auto error = disagreement(actual.at(i) + leaf.offset,
                                            expected.at(i) + leaf.offset, leaf.scalar, tolerance);
            if (!error)
                continue;
            differs = true;
            if (first.leaf == nullptr)
                first = {i, &leaf, *error};
            if (*error > worst.error)
                worst = {i, &leaf, *error};
        }
        finding.count += differs ? 1 : 0;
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
    finding.message =
        fmt::format("{} differs in {} of {}; first: {}; worst: {} (off by {:.3g})", name,
                    finding.count, counted(actual.count(), "element"), describe(first),
                    describe(worst), static_cast<double>(worst.error));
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
                                          .value_or(0));
    return static_cast<double>(largest);
}

} // namespace clyde
