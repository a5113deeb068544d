#include "frontend/analysis/variance.h"

#include "frontend/syntax/access.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// A pass carries each fact one call deeper, or one turn of a loop further.
constexpr unsigned mostPasses = 64;

/// The `i` of `for (i = ...)`, whose earlier values do not reach the loop.
const Variable* counterSetBy(const Node& loop)
{
    const auto isEntrance = [](const Node& node) {
        return node.kind == Kind::Label || node.kind == Kind::Case;
    };
    if (loop.kind != Kind::For || !loop.child(0).is(Kind::Assign, "=") || anyNode(loop, isEntrance))
        return nullptr;
    return variableOf(loop.child(0).child(0));
}

} // namespace

class Variance::Walk {
public:
    Walk(Variance& result, const Rule& rule) : result_(result), rule_(rule) {}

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
    /// A variable within a loop whose counter it is, or with null anywhere else.
    using Life = std::pair<const Variable*, const Node*>;

    std::size_t countOfFacts() const
    {
        return differingVariables_.size() + differingResults_.size() + unevenStatements_.size();
    }

    Life lifeOf(const Variable* variable) const
    {
        const auto found = std::find_if(counters_.rbegin(), counters_.rend(),
                                        [&](const Life& life) { return life.first == variable; });
        return found != counters_.rend() ? *found : Life{variable, nullptr};
    }

    bool visit(const Node& node)
    {
        const bool wasUneven = isUneven_;
        isUneven_ = isUneven_ || unevenStatements_.contains(&node);
        result_.isUneven_[node.id] = isUneven_;

        const bool choosesByFirst =
            node.isLogical() || node.kind == Kind::Conditional || node.op == "?:";
        const Node* condition = choosesByFirst ? &node.child(0) : conditionOf(node);
        const Effect effect = rule_(node);
        bool differs = effect == Effect::Differs || differingResults_.contains(node.callee) ||
                       differingVariables_.contains(lifeOf(node.variable));
        const std::size_t outerCounters = counters_.size();
        for (const Node* child : node.children) {
            if (visit(*child)) {
                differs = true;
                isUneven_ = isUneven_ || child == condition;
                if (child == condition && node.isLoop())
                    unevenStatements_.insert(&node);
            }
            if (child == &node.child(0))
                startCounter(node);
        }
        counters_.resize(outerCounters);
        learn(node, differs);
        isUneven_ = wasUneven || hasReturnedUnevenly_;
        return result_.differs_[node.id] = differs && !node.integer && effect != Effect::IsAlike;
    }

    void startCounter(const Node& loop)
    {
        const Variable* counter = counterSetBy(loop);
        if (counter == nullptr)
            return;
        counters_.emplace_back(counter, &loop);
        if (isUneven_ || result_.differs(loop.child(0).child(1)))
            differingVariables_.insert(counters_.back());
    }

    void learn(const Node& node, bool differs)
    {
        const Variable* assigned =
            node.kind == Kind::Declarator
                ? node.variable
                : (node.isWrite() ? namedVariableOf(node.child(0)) : nullptr);
        if (assigned != nullptr && assigned->isNamedOnly && (differs || isUneven_)) {
            differingVariables_.emplace(assigned, nullptr);
            for (const Life& life : counters_)
                if (life.first == assigned)
                    differingVariables_.insert(life);
        }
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
            if (result_.differs(call.child(i)))
                differingVariables_.emplace(callee.parameters[i], nullptr);
    }

    /// All that the jump may skip, or go back to, becomes uneven too.
    void learnFromUnevenJump(const Node& node)
    {
        if (node.kind == Kind::Goto)
            unevenStatements_.insert(function_->body);
        if (const Node* target = targetOf(node))
            unevenStatements_.insert(target);
        if (node.kind != Kind::Return)
            return;
        hasReturnedUnevenly_ = true;
        for (const Node* outer = node.parent; outer != nullptr; outer = outer->parent)
            if (outer->isLoop())
                unevenStatements_.insert(outer);
        // An even `goto` may lead back to before it.
        if (anyNode(*function_->body, [](const Node& other) { return other.kind == Kind::Goto; }))
            unevenStatements_.insert(function_->body);
    }

    Variance& result_;
    const Rule& rule_;
    std::set<Life> differingVariables_;
    std::set<const Function*> differingResults_;
    std::set<const Node*> unevenStatements_;
    std::vector<Life> counters_;
    const Function* function_ = nullptr;
    bool isUneven_ = false;
    bool hasReturnedUnevenly_ = false;
};

Variance::Variance(const Program& program, const std::vector<const Function*>& kernels,
                   const Rule& rule)
    : differs_(program.nodes.size()), isUneven_(program.nodes.size())
{
    const std::vector<const Function*> functions = reachableFrom(kernels);
    Walk walk(*this, rule);
    for (unsigned pass = 0; pass < mostPasses; ++pass)
        if (!walk.pass(functions))
            return;
    differs_.assign(differs_.size(), true);
    isUneven_.assign(isUneven_.size(), true);
}

} // namespace clyde::frontend
