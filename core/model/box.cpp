#include "model/box.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace clyde {
namespace {

/// A box without its outer steps.
struct Part {
    std::int64_t first = 0;
    std::int64_t run = 0;
    std::span<const Box::Step> steps;

    std::int64_t end() const
    {
        std::int64_t last = first + run;
        for (const Box::Step& step : steps)
            last += step.stride * (step.count - 1);
        return last;
    }
    std::int64_t outerStride() const { return steps.empty() ? 0 : steps.back().stride; }
};

/// As the even and the odd elements are, or the left and the right of a picture.
bool areInterleaved(const Part& a, const Part& b)
{
    std::int64_t period = 0;
    for (const Part* part : {&a, &b})
        for (const Box::Step& step : part->steps)
            period = std::gcd(period, step.stride);
    if (period == 0)
        return false;
    const std::int64_t lead = ((b.first - a.first) % period + period) % period;
    return lead >= a.run && lead + b.run <= period;
}

Overlap search(Part a, Part b, std::int64_t& budget)
{
    if (a.run <= 0 || b.run <= 0 || a.first >= b.end() || b.first >= a.end() ||
        areInterleaved(a, b))
        return {};
    if (a.steps.empty() && b.steps.empty()) {
        const std::int64_t first = std::max(a.first, b.first);
        return {true, Box{first, std::min(a.end(), b.end()) - first}};
    }
    if (a.outerStride() < b.outerStride())
        std::swap(a, b);
    const Box::Step outer = a.steps.back();
    Part inner{a.first, a.run, a.steps.first(a.steps.size() - 1)};
    const std::int64_t skipped = std::max<std::int64_t>((b.first - inner.end()) / outer.stride, 0);
    for (std::int64_t turn = skipped; turn < outer.count; ++turn) {
        if (inner.first = a.first + turn * outer.stride; inner.first >= b.end())
            break;
        if (--budget < 0)
            return {false};
        if (Overlap found = search(inner, b, budget); found.isPossible())
            return found;
    }
    return {};
}

} // namespace

Box Box::of(std::int64_t first, std::int64_t run, std::vector<Step> steps)
{
    Box box{first, run};
    for (Step& step : steps) {
        if (step.count <= 0)
            return {first, 0};
        if (step.stride < 0)
            box.first += std::exchange(step.stride, -step.stride) * (step.count - 1);
    }
    std::ranges::sort(steps, {}, &Step::stride);
    for (const Step& step : steps) {
        if (step.count == 1 || step.stride == 0)
            continue;
        if (box.steps.empty() && step.stride <= box.run)
            box.run += step.stride * (step.count - 1);
        else if (!box.steps.empty() &&
                 step.stride == box.steps.back().stride * box.steps.back().count)
            box.steps.back().count *= step.count;
        else
            box.steps.push_back(step);
    }
    return box;
}

std::int64_t Box::end() const
{
    return Part{first, run, steps}.end();
}

Overlap overlapOf(const Box& a, const Box& b)
{
    std::int64_t budget = 1 << 20;
    return search({a.first, a.run, a.steps}, {b.first, b.run, b.steps}, budget);
}

} // namespace clyde
