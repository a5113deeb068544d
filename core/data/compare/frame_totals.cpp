#include "data/compare/frame_totals.h"

#include <algorithm>
#include <cmath>

namespace clyde {

void FrameTotals::add(const std::string& name, const SharedArray& array)
{
    const Series series(array);
    for (std::size_t leaf = 0; leaf < std::min(series.leaves().size(), mostLeaves); ++leaf)
        buffers[name].push_back(summarise(series, leaf));
}

void TotalsOverFrames::add(FrameTotals totals)
{
    constexpr std::size_t most = 1000;
    const std::uint64_t newest = totals.frame;
    frames_[newest] = std::move(totals);
    if (frames_.size() <= most)
        return;
    const std::uint64_t spacing = frames_.rbegin()->first / (most / 2);
    for (auto kept = frames_.begin(); kept != frames_.end() && std::next(kept) != frames_.end();) {
        const auto next = std::next(kept);
        if (next->first - kept->first < spacing && next->first != newest)
            frames_.erase(next);
        else
            kept = next;
    }
}

void TotalsOverFrames::dropFrom(std::uint64_t frame)
{
    frames_.erase(frames_.lower_bound(frame), frames_.end());
}

std::vector<PlotPoint> TotalsOverFrames::curve(const std::string& buffer,
                                               std::optional<std::size_t> leaf, Total total) const
{
    std::vector<PlotPoint> points;
    for (const auto& [frame, totals] : frames_) {
        const auto found = totals.buffers.find(buffer);
        if (found == totals.buffers.end())
            continue;
        std::optional<double> value;
        for (std::size_t i = 0; i < found->second.size(); ++i) {
            const Summary& part = found->second[i];
            if (part.finite == 0 || leaf.value_or(i) != i)
                continue;
            if (total == Total::Sum)
                value = value.value_or(0) + part.mean * static_cast<double>(part.finite);
            else if (total == Total::Minimum)
                value = std::min(value.value_or(HUGE_VAL), part.minimum);
            else
                value = std::max(value.value_or(-HUGE_VAL), part.maximum);
        }
        if (value && std::isfinite(*value))
            points.push_back({static_cast<double>(frame), *value});
    }
    return points;
}

} // namespace clyde
