#include "frontend/analysis/uniformity.h"

#include "frontend/analysis/points_to.h"
#include "frontend/syntax/access.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Effect = Variance::Effect;

class UniformityRule {
public:
    UniformityRule(Party party, const Program& program, const std::vector<const Function*>& kernels,
                   const Proofs& proofs, const std::vector<protocol::StepFacts>& steps)
        : party_(party), proofs_(proofs), steps_(steps), pointsTo_(kernels)
    {
        for (const Function* function : reachableFrom(kernels))
            forEachNode(*function->body, [this](const Node& node) { noteWrites(node); });
        for (const protocol::StepFacts& step : steps) {
            const Function& kernel = *program.kernelNamed(step.kernel);
            for (const auto& [a, b] : step.aliases)
                written_.objects.insert({kernel.parameters.at(a), kernel.parameters.at(b)});
        }
    }

    Effect effectOf(const Node& node) const
    {
        if (node.type != nullptr && isSettled(node))
            return Effect::IsAlike;
        if (node.builtin.givesAllOneResult && node.builtin.party >= party_)
            return Effect::IsAlike;
        return differsByItself(node) ? Effect::Differs : Effect::FollowsOperands;
    }

private:
    void noteWrites(const Node& node)
    {
        const auto add = [this](const PointsTo::Targets& targets) {
            written_.objects.insert(targets.objects.begin(), targets.objects.end());
            written_.isOpen = written_.isOpen || targets.isOpen;
        };
        for (const Access& access : accessesWithVariablesOf(node))
            if (access.writes() && spaceOf(access) != Space::Private &&
                spaceOf(access) != Space::Local)
                add(pointsTo_.of(access));
        const auto isPointer = [](const Node* argument) { return argument->type->isPointer(); };
        written_.isOpen = written_.isOpen || node.kind == Kind::Unfollowed ||
                          (node.isBuiltinCall() && !isUnderstoodBuiltin(node) &&
                           std::ranges::any_of(node.children, isPointer));
    }

    /// It has one value in the whole launch.
    bool isSettled(const Node& node) const
    {
        if (!node.type->isScalarInteger())
            return false;
        if (!node.isComparison() || !node.child(0).type->isScalarInteger())
            return proofs_.rangeOf(node).isSingle();
        const Interval a = proofs_.rangeOf(node.child(0));
        const Interval b = proofs_.rangeOf(node.child(1));
        const bool touchIsEnough = node.op == "<" || node.op == ">=";
        return a.high < b.low || a.low > b.high || (touchIsEnough && a.low == b.high) ||
               ((node.op == ">" || node.op == "<=") && a.high == b.low);
    }

    bool readsWhatNoneWrites(const Access& access) const
    {
        if (access.writes() || spaceOf(access) != Space::Global)
            return spaceOf(access) == Space::Constant;
        const PointsTo::Targets targets = pointsTo_.of(access);
        return !targets.isOpen && !written_.isOpen &&
               std::ranges::none_of(targets.objects, [this](const Variable* object) {
                   return written_.objects.contains(object);
               });
    }

    bool idDiffers(const Node& call) const
    {
        const Operation operation = call.builtin.operation;
        if (operation == Operation::GlobalId || operation == Operation::LocalId) {
            const Integer axis = call.child(0).integer.value_or(-1);
            return axis < 0 || axis > 2 || steps_.empty() ||
                   std::ranges::any_of(steps_, [&](const protocol::StepFacts& step) {
                       return step.range.local.value_or(step.range.global)
                                  .at(static_cast<std::size_t>(axis)) > 1;
                   });
        }
        return operation == Operation::GlobalLinearId || operation == Operation::LocalLinearId ||
               operation == Operation::SubGroupLocalId ||
               (operation == Operation::SubGroupId && party_ == Party::Group);
    }

    bool differsByItself(const Node& node) const
    {
        if (node.calls(Role::WorkItem))
            return idDiffers(node);
        if (node.kind == Kind::Load || node.isWrite() || node.calls(Role::VectorAccess)) {
            const std::vector<Access> accesses = accessesWithVariablesOf(node);
            return accesses.empty() ||
                   (!readsWhatNoneWrites(accesses[0]) &&
                    (node.isBuiltinCall() || namedVariableOf(node.child(0)) == nullptr));
        }
        // Each work-item's private memory may lie at another address.
        if (letsAddressOut(node))
            return spaceOf(pathTo(node.child(0))) == Space::Private;
        return node.kind == Kind::Unfollowed || (node.isBuiltinCall() && !node.calls(Role::Plain));
    }

    Party party_;
    const Proofs& proofs_;
    const std::vector<protocol::StepFacts>& steps_;
    PointsTo pointsTo_;
    PointsTo::Targets written_;
};

} // namespace

Variance varianceWithin(Party party, const Program& program,
                        const std::vector<const Function*>& kernels, const Proofs& proofs,
                        const std::vector<protocol::StepFacts>& steps)
{
    const UniformityRule rule(party, program, kernels, proofs, steps);
    return {program, kernels, [&](const Node& node) { return rule.effectOf(node); }};
}

} // namespace clyde::frontend
