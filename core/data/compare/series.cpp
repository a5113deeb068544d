#include "data/compare/series.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr std::size_t blockLength = 2048;

void readLeaf(const Array& array, const Leaf& leaf, std::uint64_t first, std::span<double> values)
{
    visitScalar(leaf.scalar, [&]<typename T>(T) {
        const std::byte* at = array.at(first) + leaf.offset;
        const std::uint64_t stride = array.element.size;
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<double>(arithmetic(loadAs<T>(at + i * stride)));
    });
}

/// Equal values do not differ, even infinities and NaNs.
template <typename Real>
Real differenceOf(Real value, Real baseline)
{
    return value == baseline || (std::isnan(value) && std::isnan(baseline)) ? 0 : value - baseline;
}

template <typename Visit>
void forEachValue(const Series& series, std::optional<std::size_t> leaf, std::uint64_t first,
                  std::uint64_t end, Visit&& visit)
{
    std::array<double, blockLength> block; // NOLINT(*-member-init): filled by read
    for (; first < end; first += blockLength) {
        const auto values =
            std::span(block).first(std::min<std::uint64_t>(blockLength, end - first));
        for (std::size_t i = leaf.value_or(0); i < (leaf ? *leaf + 1 : series.leaves().size());
             ++i) {
            series.read(i, first, values);
            for (std::size_t k = 0; k < values.size(); ++k)
                visit(first + k, values[k]);
        }
    }
}

template <typename Walk>
Summary summaryOf(Walk&& walk)
{
    Summary summary{.minimum = HUGE_VAL, .maximum = -HUGE_VAL};
    long double sum = 0;
    walk([&](std::uint64_t, double value) {
        summary.nonZero += value != 0 ? 1 : 0;
        if (!std::isfinite(value)) {
            ++(std::isnan(value) ? summary.nans : summary.infinities);
            return;
        }
        ++summary.finite;
        sum += value;
        summary.minimum = std::min(summary.minimum, value);
        summary.maximum = std::max(summary.maximum, value);
    });
    if (summary.finite == 0)
        summary.minimum = summary.maximum = 0;
    else
        summary.mean = static_cast<double>(sum / static_cast<long double>(summary.finite));
    return summary;
}

} // namespace

Series::Series(SharedArray array, SharedArray baseline)
    : array_(std::move(array)), baseline_(std::move(baseline)), leaves_(leavesOf(array_->element))
{
}

bool Series::areComparable(const Array& a, const Array& b)
{
    return a.element == b.element && a.count() == b.count();
}

Number Series::number(std::uint64_t index, std::size_t leaf) const
{
    const Number value = array_->number(index, leaves_[leaf]);
    if (!baseline_)
        return value;
    const long double difference =
        differenceOf(exactValue(value), exactValue(baseline_->number(index, leaves_[leaf])));
    if (std::holds_alternative<float>(value))
        return static_cast<float>(difference);
    return static_cast<double>(difference);
}

void Series::read(std::size_t leaf, std::uint64_t first, std::span<double> values) const
{
    readLeaf(*array_, leaves_[leaf], first, values);
    if (!baseline_)
        return;
    // Two 64-bit integers can differ by less than a double shows of them.
    if (leaves_[leaf].scalar == Scalar::Long || leaves_[leaf].scalar == Scalar::ULong) {
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = toDouble(number(first + i, leaf));
        return;
    }
    std::vector<double> others(values.size());
    readLeaf(*baseline_, leaves_[leaf], first, others);
    std::ranges::transform(values, others, values.begin(), differenceOf<double>);
}

Summary summarise(const Series& series, std::optional<std::size_t> leaf)
{
    return summaryOf(
        [&](auto take) { forEachValue(series, leaf, 0, series.array().count(), take); });
}

Summary summariseSample(const Series& series, std::optional<std::size_t> leaf)
{
    constexpr std::uint64_t runLength = 8;
    const std::uint64_t count = series.array().count();
    if (count <= sampleLength)
        return summarise(series, leaf);
    // Odd, so that it does not fall in step with the rows.
    const std::uint64_t step = (count / 256) | 1U;
    return summaryOf([&](auto take) {
        for (std::uint64_t first = 0; first + runLength <= count; first += step)
            forEachValue(series, leaf, first, first + runLength, take);
    });
}

std::vector<std::uint64_t> histogram(const Series& series, std::optional<std::size_t> leaf,
                                     double low, double high, std::size_t bins)
{
    std::vector<std::uint64_t> counts(bins);
    // Halves, so that the width of the whole range of doubles does not overflow.
    const double width = high / 2 - low / 2;
    forEachValue(series, leaf, 0, series.array().count(), [&](std::uint64_t, double value) {
        if (!(value >= low && value <= high))
            return;
        const double position = width > 0 ? (value / 2 - low / 2) / width : 0;
        ++counts[std::min(static_cast<std::size_t>(position * static_cast<double>(bins)),
                          bins - 1)];
    });
    return counts;
}

std::vector<PlotPoint> envelope(const Series& series, std::size_t leaf, std::uint64_t first,
                                std::uint64_t end, std::size_t columns)
{
    const std::uint64_t step = end - first > 2 * columns ? (end - first) / columns : 1;
    std::vector<PlotPoint> points;
    PlotPoint lowest{0, HUGE_VAL};
    PlotPoint highest{0, -HUGE_VAL};
    std::uint64_t columnEnd = first + step;
    forEachValue(series, leaf, first, end, [&](std::uint64_t index, double value) {
        if (std::isfinite(value) && value < lowest.value)
            lowest = {static_cast<double>(index), value};
        if (std::isfinite(value) && value > highest.value)
            highest = {static_cast<double>(index), value};
        if (index + 1 < std::min(columnEnd, end))
            return;
        if (lowest.value <= highest.value)
            points.push_back(lowest.index < highest.index ? lowest : highest);
        if (lowest.value < highest.value)
            points.push_back(lowest.index < highest.index ? highest : lowest);
        lowest.value = HUGE_VAL;
        highest.value = -HUGE_VAL;
        columnEnd += step;
    });
    return points;
}

std::optional<PictureLayout> pictureLayoutOf(const Array& array)
{
    if (!array.element.isNumeric() || array.element.count > 4)
        return std::nullopt;
    Shape shape = array.shape;
    PictureLayout layout{.channels = static_cast<unsigned>(array.element.count)};
    if (layout.channels == 1 && !array.format && shape.size() > 2 && shape.back() <= 4) {
        layout.channels = static_cast<unsigned>(shape.back());
        shape.pop_back();
    }
    if (shape.size() < 2)
        return std::nullopt;
    layout.width = shape.back();
    layout.height = checkedProduct(shape).value_or(0) / layout.width;
    if (array.format && layout.channels == 4)
        for (std::size_t i = 0; i < 4; ++i)
            layout.stored.at(i) =
                static_cast<unsigned>(array.format->order->channels.find("rgba"[i]));
    return layout;
}

} // namespace clyde
