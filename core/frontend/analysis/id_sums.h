#pragma once

#include "frontend/analysis/interval.h"
#include "model/box.h"
#include "model/ndrange.h"

#include <map>

namespace clyde::frontend {

/// A constant, and a multiple of each of some counters.
struct IdSum {
    Integer constant = 0;
    /// By counter; none is 0.
    std::map<std::size_t, Integer> factors;
    /// If it is an address: the kernel's parameter from whose start it counts.
    std::optional<unsigned> parameter;

    bool isConstant() const { return factors.empty() && !parameter; }
    bool operator==(const IdSum&) const = default;
};

/// Nothing stands for any value.
using MaybeSum = std::optional<IdSum>;

/// `a + b * times`.
MaybeSum plus(MaybeSum a, const MaybeSum& b, Integer times = 1);

/// The work-items and the turns of loops that come to some place: a range for each counter. The
/// first counters are the global, the local and the group id, each in three dimensions.
class Arrivals {
public:
    explicit Arrivals(const NDRange& range);

    MaybeSum workItemValue(Operation operation, std::size_t axis) const;
    /// A new counter, from 0.
    IdSum addCounter(Integer turns);
    bool knowsCountersOf(const IdSum& sum) const
    {
        return sum.factors.empty() || sum.factors.rbegin()->first < counters_.size();
    }

    /// Writes `group * local size + local` as the global id.
    IdSum simplified(IdSum sum) const;
    Interval rangeOf(const IdSum& sum) const;
    /// Of `size` bytes at this address, for all that arrive.
    Box boxOf(const IdSum& address, std::uint64_t size) const;
    /// Whether all of that box is reached.
    bool fills(const IdSum& address) const;

    /// Keeps those for which `sum` is at most 0.
    void keepUpToZero(const MaybeSum& sum);
    void add(const Arrivals& others);

    bool isReached = true;
    /// Otherwise only some in the ranges arrive, or none.
    bool isExact = true;

private:
    Interval wholeRangeOf(std::size_t counter) const;

    const NDRange* range_;
    std::vector<Interval> counters_;
};

} // namespace clyde::frontend
