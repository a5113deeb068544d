#include "run/checkpoints.h"

#include <algorithm>
#include <cmath>

namespace clyde {

std::optional<Checkpoints::Entry> Checkpoints::latestUpTo(std::uint64_t frame) const
{
    const auto later = names_.upper_bound(frame);
    if (later == names_.begin())
        return std::nullopt;
    return Entry{std::prev(later)->first, std::prev(later)->second};
}

bool Checkpoints::isDue() const
{
    return std::chrono::steady_clock::now() - lastAdded_ > std::chrono::milliseconds(200);
}

std::pair<std::uint64_t, std::uint64_t> Checkpoints::add(std::uint64_t frame, std::uint64_t bytes)
{
    constexpr std::uint64_t most = 64;
    const std::uint64_t room =
        std::clamp<std::uint64_t>(budget / std::max<std::uint64_t>(bytes, 1), 1, most);
    std::uint64_t replaced = 0;
    if (const auto same = names_.extract(frame)) {
        replaced = same.mapped();
    } else if (!spares_.empty()) {
        replaced = spares_.back();
        spares_.pop_back();
    } else if (names_.size() >= room) {
        replaced = takeLeastUseful(frame);
    }
    lastAdded_ = std::chrono::steady_clock::now();
    names_[frame] = ++lastName_;
    return {lastName_, replaced};
}

/// The one whose loss leaves the smallest gap, for how far it is from `now`.
std::uint64_t Checkpoints::takeLeastUseful(std::uint64_t now)
{
    auto least = names_.begin();
    double leastUse = HUGE_VAL;
    double before = 0;
    for (auto each = names_.begin(); each != names_.end(); ++each) {
        const auto frame = static_cast<double>(each->first);
        const auto after = static_cast<double>(
            std::next(each) != names_.end() ? std::next(each)->first : std::max(now, each->first));
        const double use = (after - before) / std::abs(static_cast<double>(now) - frame);
        if (use < leastUse)
            std::tie(least, leastUse) = std::pair(each, use);
        before = frame;
    }
    return names_.extract(least).mapped();
}

void Checkpoints::dropAfter(std::uint64_t frame)
{
    while (!names_.empty() && names_.rbegin()->first > frame)
        spares_.push_back(names_.extract(std::prev(names_.end())).mapped());
}

void Checkpoints::clear()
{
    names_.clear();
    spares_.clear();
}

} // namespace clyde
