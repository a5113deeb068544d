#pragma once

#include "model/array.h"

#include <array>
#include <optional>
#include <vector>

// What the viewers show of a buffer: its numbers as doubles, and summaries of them.
namespace clyde {

/// The numbers of a buffer, or their differences from those of another with the same layout.
class Series {
public:
    explicit Series(SharedArray array, SharedArray baseline = nullptr);

    static bool areComparable(const Array& a, const Array& b);

    const Array& array() const { return *array_; }
    const std::vector<Leaf>& leaves() const { return leaves_; }
    bool isDifference() const { return baseline_ != nullptr; }

    Number number(std::uint64_t index, std::size_t leaf) const;
    /// Fills `values` from element `first` on.
    void read(std::size_t leaf, std::uint64_t first, std::span<double> values) const;

private:
    SharedArray array_;
    SharedArray baseline_;
    std::vector<Leaf> leaves_;
};

struct Summary {
    /// Of the finite values; all 0 if there is none.
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    std::uint64_t finite = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t nonZero = 0;
};

/// `leaf` chooses one lane or field; nothing takes all.
Summary summarise(const Series& series, std::optional<std::size_t> leaf);
/// The same in a fixed time, from some thousands of elements spread over the buffer.
Summary summariseSample(const Series& series, std::optional<std::size_t> leaf);
/// Up to this many elements, a sample takes them all.
constexpr std::uint64_t sampleLength = 1U << 15U;

/// Counts of the finite values in equal bins from `low` to `high`, both included.
std::vector<std::uint64_t> histogram(const Series& series, std::optional<std::size_t> leaf,
                                     double low, double high, std::size_t bins);

struct PlotPoint {
    double index = 0;
    double value = 0;
};

/// The finite values from `first` to before `end`. Of more than 2 * `columns`, the lowest and the
/// highest of each column, so that a single spike still shows.
std::vector<PlotPoint> envelope(const Series& series, std::size_t leaf, std::uint64_t first,
                                std::uint64_t end, std::size_t columns);

struct PictureLayout {
    std::uint64_t width = 0;
    /// The slices of a volume stand one below the other.
    std::uint64_t height = 0;
    unsigned channels = 1;
    /// Where red, green, blue and alpha are among a pixel's numbers.
    std::array<unsigned, 4> stored{0, 1, 2, 3};
};

/// Nothing unless the shape has rows, and the pixels have up to four channels.
std::optional<PictureLayout> pictureLayoutOf(const Array& array);

} // namespace clyde
