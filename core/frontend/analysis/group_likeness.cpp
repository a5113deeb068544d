#include "frontend/analysis/group_likeness.h"

#include "frontend/analysis/barriers.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// A pass carries each fact one call deeper, or one turn of a loop further.
constexpr unsigned mostPasses = 64;

bool isInConstantTable(const Node& lvalue)
{
    const Variable* root = variableAround(pathTo(lvalue));
    return root != nullptr && root->type->space == Space::Constant;
}

/// Whether it may differ even where all its operands are alike.
bool bringsDifference(const Node& node)
{
    if (node.kind == Kind::Load || node.isWrite())
        return registerOf(node.child(0)) == nullptr && !isInConstantTable(node.child(0));
    if (node.isBuiltinCall())
        return !node.builtin.isAlikeInAllGroups;
    // Each group's local memory may lie at another address.
    const auto isPointer = [](const Node* child) {
        return child->type != nullptr && child->type->isPointer();
    };
    if (node.kind == Kind::Cast || node.kind == Kind::OtherExpression)
        return !node.type->isPointer() && std::ranges::any_of(node.children, isPointer);
    return node.kind == Kind::Unfollowed;
}

} // namespace

class GroupLikeness::Walk {
public:
    explicit Walk(GroupLikeness& result) : result_(result) {}

    /// Returns whether it has learnt anything new.
    bool pass(const std::vector<const Function*>& functions)
    {
        const std::size_t known = countOfFacts();
        for (const Function* function : functions) {
            function_ = function;
            isUneven_ = hasReturnedUnevenly_ = false;
            visit(*function->body);
        }
        return countOfFacts() != known;
    }

private:
    std::size_t countOfFacts() const
    {
        return differingVariables_.size() + differingResults_.size() + unevenStatements_.size();
    }

    bool visit(const Node& node)
    {
        const bool wasUneven = isUneven_;
        isUneven_ = isUneven_ || unevenStatements_.contains(&node);
        result_.isUneven_[node.id] = isUneven_;

        const bool choosesByFirst =
            node.isLogical() || node.kind == Kind::Conditional || node.op == "?:";
        const Node* condition = choosesByFirst ? &node.child(0) : conditionOf(node);
        bool differs = bringsDifference(node) || differingResults_.contains(node.callee) ||
                       differingVariables_.contains(node.variable);
        for (const Node* child : node.children) {
            if (!visit(*child))
                continue;
            differs = true;
            isUneven_ = isUneven_ || child == condition;
            if (child == condition && node.isLoop())
                unevenStatements_.insert(&node);
        }
        learn(node, differs);
        isUneven_ = wasUneven || hasReturnedUnevenly_;
        return result_.differs_[node.id] = differs && !node.integer;
    }

    void learn(const Node& node, bool differs)
    {
        const Variable* assigned = node.kind == Kind::Declarator
                                       ? node.variable
                                       : (node.isWrite() ? registerOf(node.child(0)) : nullptr);
        if (assigned != nullptr && assigned->isRegister && (differs || isUneven_))
            differingVariables_.insert(assigned);
        if (node.kind == Kind::Return && (differs || isUneven_))
            differingResults_.insert(function_);
        if (node.callee != nullptr)
            learnFromCall(node);
        if (isUneven_)
            learnFromUnevenJump(node);
    }

    void learnFromCall(const Node& call)
    {
        const Function& callee = *call.callee;
        if (isUneven_)
            unevenStatements_.insert(callee.body);
        for (std::size_t i = 0; i < std::min(call.children.size(), callee.parameters.size()); ++i)
            if (!result_.isAlike(&call.child(i)))
                differingVariables_.insert(callee.parameters[i]);
    }

    /// All that the jump may skip, or go back to, becomes uneven too.
    void learnFromUnevenJump(const Node& node)
    {
        if (node.kind == Kind::Goto)
            unevenStatements_.insert(function_->body);
        if (node.kind != Kind::Return && node.kind != Kind::Break && node.kind != Kind::Continue)
            return;
        hasReturnedUnevenly_ = hasReturnedUnevenly_ || node.kind == Kind::Return;
        for (const Node* outer = node.parent; outer != nullptr; outer = outer->parent) {
            if (!outer->isLoop() && (outer->kind != Kind::Switch || node.kind != Kind::Break))
                continue;
            unevenStatements_.insert(outer);
            if (node.kind != Kind::Return)
                return;
        }
    }

    GroupLikeness& result_;
    std::set<const Variable*> differingVariables_;
    std::set<const Function*> differingResults_;
    std::set<const Node*> unevenStatements_;
    const Function* function_ = nullptr;
    bool isUneven_ = false;
    bool hasReturnedUnevenly_ = false;
};

GroupLikeness::GroupLikeness(const Program& program, const std::vector<const Function*>& kernels)
    : differs_(program.nodes.size()), isUneven_(program.nodes.size())
{
    const std::vector<const Function*> functions = reachableFrom(kernels);
    Walk walk(*this);
    for (unsigned pass = 0; pass < mostPasses; ++pass)
        if (!walk.pass(functions))
            return;
    isUneven_.assign(isUneven_.size(), true);
}

bool GroupLikeness::isAlike(const Access& access) const
{
    // The bounds check drops a whole copy in a group where its other end is out of bounds.
    return accessesOf(*access.node).size() <= 1 && !isUneven_[access.node->id] &&
           isAlike(access.pointer) &&
           std::ranges::all_of(access.indices,
                               [this](const Access::Index& index) { return isAlike(index.value); });
}

bool GroupLikeness::hasAlikeBarriers(const Function& kernel) const
{
    return std::ranges::none_of(reachableFrom({&kernel}), [this](const Function* function) {
        return anyNode(*function->body, [this](const Node& node) {
            return isBarrier(node) && (isUneven_[node.id] || !isAlike(&node.child(0)));
        });
    });
}

} // namespace clyde::frontend
