#include "frontend/analysis/divergence.h"

#include "frontend/analysis/barriers.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// The most work-items that a group of this function can have along each axis.
Size3 widestGroupOf(const Function& root, const std::vector<protocol::StepFacts>& steps)
{
    Size3 widest{};
    for (const protocol::StepFacts& step : steps)
        for (std::size_t axis = 0; axis < 3 && step.kernel == root.name; ++axis)
            widest.at(axis) =
                std::max(widest.at(axis), step.range.local.value_or(step.range.global).at(axis));
    const Size3 any{UINT64_MAX, UINT64_MAX, UINT64_MAX};
    if (widest != Size3{})
        return widest;
    return root.kernel ? root.kernel->requiredLocal.value_or(any) : any;
}

class DivergenceSearch {
public:
    DivergenceSearch(const Program& program, const SourceMap& map, const Function& root,
                     const Size3& widestGroup)
        : program_(program), map_(map), functions_(reachableFrom({&root})),
          widestGroup_(widestGroup)
    {
        for (std::size_t known = SIZE_MAX; std::exchange(known, countOfFacts()) != countOfFacts();)
            for (const Function* function : functions_)
                forEachNode(*function->body, [&](const Node& node) { learn(node, *function); });
    }

    std::vector<Finding> findings() const
    {
        std::vector<Finding> found;
        for (const Function* function : functions_) {
            if (!waiting_.contains(function))
                continue;
            std::vector<const Node*> jumps;
            forEachNode(*function->body, [&](const Node& node) {
                if (node.kind == Kind::Return || node.kind == Kind::Break ||
                    node.kind == Kind::Continue)
                    jumps.push_back(&node);
            });
            forEachNode(*function->body, [&](const Node& node) {
                if (needsWholeGroup(node) || waiting_.contains(node.callee))
                    judge(node, jumps, found);
            });
        }
        return found;
    }

private:
    std::size_t countOfFacts() const { return varying_.size() + waiting_.size(); }

    void learn(const Node& node, const Function& function)
    {
        if (needsWholeGroup(node) || waiting_.contains(node.callee))
            waiting_.insert(&function);
        const auto give = [this](const Variable* variable, const Node& value) {
            if (variable != nullptr && variable->isRegister && variable->type->lanes == 1 &&
                !varying_.contains(variable) && varies(value) && !isReassigned(*variable))
                varying_.insert(variable);
        };
        if (node.kind == Kind::Declarator && !node.children.empty())
            give(node.variable, node.child(0));
        if (node.is(Kind::Assign, "="))
            give(variableOf(node.child(0)), node.child(1));
        for (std::size_t i = 0; node.callee != nullptr && i < node.children.size() &&
                                i < node.callee->parameters.size();
             ++i)
            give(node.callee->parameters[i], node.child(i));
    }

    /// After any other write than a step, the variable may be the same in the whole group.
    bool isReassigned(const Variable& variable) const
    {
        return variable.isModified && anyNode(*variable.function->body, [&](const Node& node) {
                   if (node.kind != Kind::Assign || variableOf(node.child(0)) != &variable)
                       return false;
                   return node.op == "="
                              ? !varies(node.child(1))
                              : (node.op != "+=" && node.op != "-=" && node.op != "*=") ||
                                    varies(node.child(1));
               });
    }

    bool isVaryingId(const Node& call) const
    {
        const Operation operation = call.builtin.operation;
        const bool hasAxis = operation == Operation::GlobalId || operation == Operation::LocalId;
        if (const std::optional<Integer> axis = hasAxis ? call.child(0).integer : std::nullopt)
            return *axis < 3 && widestGroup_.at(static_cast<std::size_t>(*axis)) > 1;
        return (hasAxis || operation == Operation::GlobalLinearId ||
                operation == Operation::LocalLinearId) &&
               volume(widestGroup_) > 1;
    }

    static std::string subjectOf(const Node& call)
    {
        if (call.callee != nullptr)
            return fmt::format("`{}` has a barrier, and", call.name);
        return isBarrier(call) ? "this barrier" : fmt::format("`{}`", call.name);
    }

    bool varies(const Node& node) const
    {
        switch (node.kind) {
        case Kind::Variable:
            return varying_.contains(node.variable);
        case Kind::Paren:
        case Kind::Cast:
        case Kind::Load:
        case Kind::Unary:
        case Kind::Increment:
            return varies(node.child(0));
        case Kind::Call:
            return isVaryingId(node);
        case Kind::Binary:
            break;
        default:
            return false;
        }
        const bool left = varies(node.child(0));
        const bool right = varies(node.child(1));
        // `gid - lid` and `gid / size` are the same in a whole group.
        if (node.op == "+" || node.op == "*" || node.isLogical())
            return left || right;
        if (node.op == "&")
            return left && (node.child(1).integer.value_or(0) & 1) != 0;
        return left != right && (node.isComparison() || node.op == "-" ||
                                 (left && (node.op == "%" || node.op == "<<")));
    }

    /// The innermost condition below `limit` that decides, by the id, whether `node` is reached.
    const Node* varyingConditionAround(const Node& node, const Node* limit) const
    {
        for (const Node* part = &node; part->parent != limit; part = part->parent) {
            const Node& whole = *part->parent;
            const bool isSecond = whole.kind == Kind::For || whole.kind == Kind::Do;
            const bool chooses = whole.isLoop() || whole.isLogical() || whole.kind == Kind::If ||
                                 whole.kind == Kind::Switch || whole.kind == Kind::Conditional;
            const Node* condition = chooses ? &whole.child(isSecond ? 1 : 0) : part;
            if (condition != part && varies(*condition))
                return condition;
        }
        return nullptr;
    }

    static bool maySkip(const Node& jump, const Node& barrier)
    {
        const Node* target = targetOf(jump);
        if (target != nullptr && !isInside(barrier, *target))
            return false;
        const Node* shared = jump.parent;
        for (; !isInside(barrier, *shared); shared = shared->parent) {
        }
        if (jump.begin < barrier.begin && shared->kind != Kind::If)
            return true;
        for (; jump.kind != Kind::Continue && shared != nullptr; shared = shared->parent) {
            if (shared->isLoop())
                return true;
            if (shared == target)
                break;
        }
        return false;
    }

    void judge(const Node& barrier, const std::vector<const Node*>& jumps,
               std::vector<Finding>& found) const
    {
        const Node* condition = varyingConditionAround(barrier, nullptr);
        std::string cause = "stands under";
        for (auto jump = jumps.begin(); condition == nullptr && jump != jumps.end(); ++jump) {
            if (maySkip(**jump, barrier))
                condition = varyingConditionAround(**jump, targetOf(**jump));
            cause = fmt::format("comes after a `{}` under",
                                (*jump)->kind == Kind::Return ? "return" : program_.textOf(**jump));
        }
        if (condition == nullptr)
            return;
        found.push_back(
            {.kind = FindingKind::BarrierDivergence,
             .message =
                 fmt::format("{} {} `{}`, which depends on the work-item's id", subjectOf(barrier),
                             cause, excerpt(map_.spelling(condition->begin, condition->end))),
             .where = map_.locate(barrier.begin),
             .severity = Severity::Warning,
             .advice = "All work-items of a group must reach it, or none: guard the work "
                       "around it instead. A run with the `barriers` check tells whether they do.",
             .related = map_.macrosAt(barrier.begin)});
    }

    const Program& program_;
    const SourceMap& map_;
    std::vector<const Function*> functions_;
    Size3 widestGroup_;
    std::set<const Variable*> varying_;
    /// The functions that may reach a barrier.
    std::set<const Function*> waiting_;
};

} // namespace

std::vector<Finding> findDivergentBarriers(const Program& program, const SourceMap& map,
                                           const std::vector<protocol::StepFacts>& steps)
{
    if (program.hasErrors || std::ranges::none_of(program.nodes, needsWholeGroup))
        return {};
    std::set<const Function*> called;
    for (const Node& node : program.nodes)
        called.insert(node.callee);
    std::vector<Finding> findings;
    for (const Function& root : program.functions) {
        if (!root.kernel && called.contains(&root))
            continue;
        for (Finding& finding :
             DivergenceSearch(program, map, root, widestGroupOf(root, steps)).findings())
            if (std::ranges::find(findings, finding.where, &Finding::where) == findings.end())
                findings.push_back(std::move(finding));
    }
    std::ranges::stable_sort(findings, {}, &Finding::where);
    return findings;
}

} // namespace clyde::frontend
