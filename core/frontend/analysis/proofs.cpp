#include "frontend/analysis/proofs.h"

#include "frontend/analysis/interpreter.h"

#include <algorithm>

namespace clyde::frontend {

Proofs::Proofs(const Program& program, const std::vector<protocol::StepFacts>& steps)
    : visits_(program.nodes.size()), ranges_(program.nodes.size())
{
    if (std::ranges::all_of(steps, [&](const protocol::StepFacts& step) {
            return interpret(program, step, *this);
        }))
        return;
    holds_.clear();
    visits_.clear();
    ranges_.clear();
}

bool Proofs::isProved(Claim claim, const Node& node) const
{
    if (const auto found = holds_.find({claim, &node}); found != holds_.end())
        return found->second;
    // What this launch never comes to cannot fail.
    for (const Node* outer = &node; outer != nullptr && !visits_.empty(); outer = outer->parent)
        if (visits_[outer->id] != Visit::None)
            return visits_[outer->id] == Visit::NeverReached;
    return false;
}

void Proofs::noteVisit(const Node& expression, bool isReached)
{
    Visit& visit = visits_[expression.id];
    visit = std::max(visit, isReached ? Visit::Reached : Visit::NeverReached);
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
