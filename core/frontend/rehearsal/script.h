#pragma once

#include "frontend/analysis/proofs.h"
#include "frontend/syntax/access.h"

#include <unordered_map>

namespace clyde::frontend {

/// What a rehearsal of one step is to find out, and which of its parts can matter for that.
class Script {
public:
    Script(const Program& program, const protocol::StepFacts& step, const Checks& checks,
           const Proofs& proofs);

    /// Not if there is nothing to find out, or if the kernel jumps where a rehearsal cannot follow.
    bool isWorthRunning() const { return canBeFollowed_ && acts(*kernel.body); }

    /// The accesses that are in question, by their nodes.
    const std::unordered_map<const Node*, std::vector<Access>>& accesses() const
    {
        return accesses_;
    }
    bool asksAbout(const Access& access) const;
    bool asksAboutResult(const Node& operation) const { return operations_[operation.id]; }
    /// What would spare the operation a check, if it has one.
    static std::optional<Proofs::Claim> claimFor(const Node& operation, const Checks& checks);
    /// The buffers and the local memory in question. Parameters that are given one buffer all lead
    /// to the first of them.
    const std::map<const Variable*, const Variable*>& shared() const { return shared_; }
    /// Whether it is or holds something in question or a barrier, perhaps in a function that it
    /// calls.
    bool acts(const Node& node) const { return acts_[node.id]; }
    /// Or else it jumps, or changes an integer or a pointer that outlives it.
    bool matters(const Node& node) const { return acts_[node.id] || steers_[node.id]; }

    /// The variables of all functions have a slot each, since OpenCL has no recursion.
    std::size_t slotOf(const Variable& variable) const
    {
        return firstSlots_[variable.function->index] + variable.index;
    }
    std::size_t slots() const { return slots_; }

    static bool holdsNumber(const ExpressionType& type)
    {
        return type.isScalarInteger() || type.isPointer();
    }
    /// Such a variable that only its name can change. `volatile` is no obstacle in private memory.
    static bool isFollowed(const Variable& variable)
    {
        return variable.type->isPointer()
                   ? variable.isRegister
                   : variable.isNamedOnly && variable.type->isScalarInteger();
    }
    /// Private memory that starts with no value.
    static bool startsUnset(const Variable& variable);

    const Program& program;
    const protocol::StepFacts& step;
    const Function& kernel;
    const Proofs& proofs;
    const bool asksAboutUnset;

private:
    void chooseAccesses(const std::vector<const Function*>& functions, const Checks& checks);
    void addShared(const Variable& object);
    void survey(const Node& node);

    bool canBeFollowed_ = true;
    std::unordered_map<const Node*, std::vector<Access>> accesses_;
    std::map<const Variable*, const Variable*> shared_;
    /// By `Node::id`.
    std::vector<bool> operations_;
    std::vector<bool> acts_;
    std::vector<bool> steers_;
    /// By `Function::index`.
    std::vector<std::size_t> firstSlots_;
    std::size_t slots_ = 0;
};

} // namespace clyde::frontend
