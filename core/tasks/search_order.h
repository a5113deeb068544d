#pragma once

#include <map>
#include <optional>
#include <random>
#include <vector>

namespace clyde {

/// Chooses which point of a space to measure next. After a few at random, it fits a Gaussian
/// process to the logarithms of the times so far, and takes the point with the largest expected
/// improvement. So it looks both near the best and where nothing is known.
class SearchOrder {
public:
    SearchOrder(const std::vector<std::vector<double>>& positions, unsigned seed);

    /// No time stands for a point that failed.
    void note(std::size_t point, std::optional<double> ms) { times_[point] = ms; }
    /// Nothing once every point has been noted.
    std::optional<std::size_t> next();

private:
    const std::vector<std::vector<double>>& positions_;
    std::map<std::size_t, std::optional<double>> times_;
    std::mt19937 random_;
};

} // namespace clyde
