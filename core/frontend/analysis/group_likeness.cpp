#include "frontend/analysis/group_likeness.h"

#include "frontend/analysis/barriers.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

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

GroupLikeness::GroupLikeness(const Program& program, const std::vector<const Function*>& kernels)
    : variance_(program, kernels, [](const Node& node) {
          return bringsDifference(node) ? Variance::Effect::Differs
                                        : Variance::Effect::FollowsOperands;
      })
{
}

bool GroupLikeness::isAlike(const Access& access) const
{
    // The bounds check drops a whole copy in a group where its other end is out of bounds.
    return accessesOf(*access.node).size() <= 1 && !variance_.isUneven(*access.node) &&
           isAlike(access.pointer) &&
           std::ranges::all_of(access.indices,
                               [this](const Access::Index& index) { return isAlike(index.value); });
}

bool GroupLikeness::hasAlikeBarriers(const Function& kernel) const
{
    return std::ranges::none_of(reachableFrom({&kernel}), [this](const Function* function) {
        return anyNode(*function->body, [this](const Node& node) {
            return isBarrier(node) && (variance_.isUneven(node) || !isAlike(&node.child(0)));
        });
    });
}

} // namespace clyde::frontend
