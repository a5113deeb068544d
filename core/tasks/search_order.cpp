#include "tasks/search_order.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>

namespace clyde {
namespace {

constexpr std::size_t firstAtRandom = 8;
/// These two keep a choice to a few milliseconds.
constexpr std::size_t mostFitted = 120;
constexpr std::size_t mostConsidered = 1500;

/// Matern 3/2, which expects less smoothness than a kernel's times have between two settings.
double likeness(const std::vector<double>& a, const std::vector<double>& b)
{
    double square = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis)
        square += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    const double distance = std::sqrt(3 * square) / 0.8;
    return (1 + distance) * std::exp(-distance);
}

double expectedImprovement(double gain, double deviation)
{
    const double z = gain / deviation;
    return gain * std::erfc(-z / std::numbers::sqrt2) / 2 +
           deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

} // namespace

SearchOrder::SearchOrder(const std::vector<std::vector<double>>& positions, unsigned seed)
    : positions_(positions), random_(seed)
{
}

std::optional<std::size_t> SearchOrder::next()
{
    std::vector<std::size_t> open;
    std::vector<std::pair<double, std::size_t>> known;
    for (std::size_t point = 0; point < positions_.size(); ++point) {
        if (!times_.contains(point))
            open.push_back(point);
        else
            known.emplace_back(times_[point] ? std::log(std::max(*times_[point], 1e-9)) : HUGE_VAL,
                               point);
    }
    if (open.empty())
        return std::nullopt;
    std::ranges::shuffle(open, random_);
    std::ranges::sort(known);
    if (known.size() < firstAtRandom || known[0].first == HUGE_VAL)
        return open[0];

    // How much worse than bad a point is says little, and would swamp the good ones' differences.
    known.resize(std::min(known.size(), mostFitted));
    const auto count = std::ssize(known);
    const auto positionOf = [&](Eigen::Index i) -> const std::vector<double>& {
        return positions_[known[static_cast<std::size_t>(i)].second];
    };
    Eigen::VectorXd values = Eigen::VectorXd::NullaryExpr(count, [&](Eigen::Index i) {
        return std::min(known[static_cast<std::size_t>(i)].first - known[0].first, std::log(4.0));
    });
    values.array() -= values.mean();
    values /= std::max(values.norm() / std::sqrt(static_cast<double>(count)), 1e-6);
    const Eigen::LLT<Eigen::MatrixXd> model(
        Eigen::MatrixXd::NullaryExpr(count, count, [&](Eigen::Index i, Eigen::Index j) {
            return likeness(positionOf(i), positionOf(j)) + (i == j ? 0.01 : 0);
        }));
    const Eigen::VectorXd weights = model.solve(values);

    open.resize(std::min(open.size(), mostConsidered));
    std::pair<double, std::size_t> best{-1, open[0]};
    for (const std::size_t point : open) {
        const Eigen::VectorXd near = Eigen::VectorXd::NullaryExpr(
            count, [&](Eigen::Index i) { return likeness(positions_[point], positionOf(i)); });
        const double deviation = std::sqrt(std::max(1 - near.dot(model.solve(near)), 1e-9));
        best =
            std::max(best, {expectedImprovement(values[0] - near.dot(weights), deviation), point});
    }
    return best.second;
}

} // namespace clyde
