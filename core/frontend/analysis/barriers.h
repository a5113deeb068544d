#pragma once

#include "frontend/syntax/syntax.h"

#include <map>

namespace clyde::frontend {

// Shows that a barrier always lies between two accesses to local memory, so that they cannot race.
//
// Each access gets the set of barriers that can be the last one before it, along all paths and
// through all calls. A group's work-items pass the same barriers, so two accesses in one interval
// have one in common. A barrier whose flags are not known may order nothing, and a `goto` makes
// every set meet every other.

/// Of a whole work-group. A wait for asynchronous copies is none: it orders only those.
bool isBarrier(const Node& node);

/// Whether a barrier orders the accesses to `space`; nothing if only the run can tell.
std::optional<bool> fences(const Node& barrier, Space space);

inline bool needsWholeGroup(const Node& node)
{
    return node.builtin.party == Party::Group;
}

/// The calls that pass `test`, those of functions that make one, and all nodes around them.
std::set<const Node*> nodesAround(const std::vector<const Function*>& functions,
                                  const std::function<bool(const Node&)>& test);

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
