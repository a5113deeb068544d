#pragma once

#include "frontend/syntax/syntax.h"

#include <map>

namespace clyde::frontend {

/// What every work-item of a group must reach: a barrier, or a wait for asynchronous copies.
bool isBarrier(const Node& node);

/// Whether a barrier orders the accesses to `space`; nothing if only the run can tell.
std::optional<bool> fences(const Node& barrier, Space space);

/// Tells which accesses to local memory can fall between the same two barriers. Two can only if
/// the same barrier can be the last one before both.
class BarrierIntervals {
public:
    explicit BarrierIntervals(const std::vector<const Function*>& kernels);

    bool mayShareInterval(const Node& a, const Node& b) const;

private:
    /// The barriers that may have been passed last; null stands for the kernel's start.
    using Starts = std::set<const Node*>;
    class Walk;

    std::map<const Node*, Starts> starts_;
    std::map<std::pair<const Function*, Starts>, Starts> afterCalls_;
    bool hasGoto_ = false;
};

} // namespace clyde::frontend
