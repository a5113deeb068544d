#pragma once

#include "frontend/syntax/syntax.h"

// Follows what may differ among some set of work-items, from where it arises to all that depends on
// it: values made from it, statements that it chooses, and what those assign. The order of
// statements is ignored, so the answer can be too large, and never too small.
namespace clyde::frontend {

class Variance {
public:
    /// What a node's value does, apart from its operands and the variable that it names.
    enum class Effect { FollowsOperands, Differs, IsAlike };
    using Rule = std::function<Effect(const Node&)>;

    Variance(const Program& program, const std::vector<const Function*>& kernels, const Rule& rule);

    bool differs(const Node& value) const { return differs_[value.id]; }
    /// Whether some may reach it more often than others.
    bool isUneven(const Node& node) const { return isUneven_[node.id]; }

private:
    class Walk;

    // By `Node::id`.
    std::vector<bool> differs_;
    std::vector<bool> isUneven_;
};

} // namespace clyde::frontend
