#include "frontend/analysis/proofs.h"

#include "frontend/analysis/interpreter.h"

#include <algorithm>

namespace clyde::frontend {

Proofs::Proofs(const Program& program, const std::vector<protocol::StepFacts>& steps)
    : ranges_(program.nodes.size())
{
    if (std::ranges::all_of(steps, [&](const protocol::StepFacts& step) {
            return interpret(program, step, *this);
        }))
        return;
    holds_.clear();
    ranges_.clear();
}

bool Proofs::isProved(Claim claim, const Node& node) const
{
    const auto found = holds_.find({claim, &node});
    return found != holds_.end() && found->second;
}

Interval Proofs::rangeOf(const Node& node) const
{
    if (node.integer)
        return Interval::only(*node.integer);
    return (node.id < ranges_.size() ? ranges_[node.id] : std::nullopt)
        .value_or(Interval::of(*node.type));
}

void Proofs::noteRange(const Node& node, const Interval& range)
{
    ranges_[node.id] = unite(ranges_[node.id].value_or(range), range);
}

void Proofs::note(Claim claim, const Node& node, bool holds)
{
    bool& alwaysHeld = holds_.try_emplace({claim, &node}, true).first->second;
    alwaysHeld = alwaysHeld && holds;
}

void Proofs::noteExtent(unsigned parameter, std::uint64_t end)
{
    extents_[parameter] = std::max(extents_[parameter], end);
}

} // namespace clyde::frontend
