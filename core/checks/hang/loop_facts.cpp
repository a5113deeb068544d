#include "checks/hang/loop_facts.h"

#include "frontend/syntax/access.h"

#include "model/text.h"

#include <algorithm>
#include <map>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

bool isJump(const Node& node)
{
    return node.kind == Kind::Break || node.kind == Kind::Continue || node.kind == Kind::Return ||
           node.kind == Kind::Goto;
}

bool isSynchronising(const Node& node)
{
    return node.builtin.party != Party::Item || node.calls(Role::Atomic) || node.calls(Role::Fence);
}

/// Whether `test` holds in `root` or in a function that it calls.
bool anyReached(const Node& root, const std::function<bool(const Node&)>& test)
{
    std::vector<const Function*> callees;
    const bool holdsHere = anyNode(root, [&](const Node& node) {
        if (node.callee != nullptr)
            callees.push_back(node.callee);
        return test(node);
    });
    return holdsHere || std::ranges::any_of(reachableFrom(callees), [&](const Function* function) {
               return anyNode(*function->body, test);
           });
}

/// The variables that name memory a node reads or writes; a null entry stands for any memory.
void addTouched(const Node& node, bool wantsWrites, std::set<const Variable*>& touched)
{
    const auto add = [&](const Node& place) {
        const Variable* root = rootVariableOf(place);
        const bool isOwnObject =
            root != nullptr && (!root->type->isPointer() ||
                                (root->isParameter && root->function->kernel && !root->isModified));
        touched.insert(isOwnObject ? root : nullptr);
    };
    const bool isWanted = wantsWrites
                              ? node.isWrite()
                              : node.kind == Kind::Load || (node.isWrite() && node.op != "=");
    if (isWanted && registerOf(node.child(0)) == nullptr)
        add(node.child(0));
    if (node.isBuiltinCall())
        for (const Access& access : accessesOf(node))
            if (wantsWrites ? access.writes() : access.reads())
                add(*access.target);
}

bool isAliveAt(const Variable& variable, const Node& place)
{
    // A declarator's parent is its declaration, whose parent is its scope.
    return variable.isParameter || isInside(place, *variable.declarator->parent->parent);
}

bool isHiddenAt(const Variable& variable, const Node& place, const Function& function)
{
    return anyNode(*function.body, [&](const Node& node) {
        return node.kind == Kind::Declarator && node.variable->name == variable.name &&
               node.variable->index > variable.index && isAliveAt(*node.variable, place);
    });
}

class LoopSlice {
public:
    explicit LoopSlice(const Node& loop) : loop_(loop)
    {
        for (const Node* part : loop.children)
            if (loop.kind != Kind::For || part != &loop.child(0))
                turn_.push_back(part);
        forEachInTurn([this](const Node& node) {
            if (node.isWrite())
                writes_.emplace(registerOf(node.child(0)), &node);
            else if (node.kind == Kind::Declarator)
                writes_.emplace(node.variable, &node);
            if (node.kind == Kind::Declarator && !node.variable->isRegister &&
                !node.children.empty() && !node.child(0).isConstant)
                written_.insert(node.variable);
        });
        writes_.erase(nullptr);
        for (const Node* part : turn_)
            anyReached(*part, [this](const Node& node) {
                addTouched(node, true, written_);
                return false;
            });
    }

    LoopFacts facts()
    {
        LoopFacts facts{conditionOf(loop_),
                        &loop_.child(loop_.kind == Kind::Do ? 0 : loop_.children.size() - 1)};
        if (facts.condition != nullptr)
            include(*facts.condition);
        bool hasOtherExit = false;
        forEachInTurn([&](const Node& node) {
            if (isJump(node))
                includeConditionsAround(node);
            hasOtherExit = hasOtherExit || (isJump(node) && leaves(node));
            isOpaque_ = isOpaque_ || node.kind == Kind::Label || node.kind == Kind::Unfollowed;
        });

        facts.waits = waits_;
        if (!isOpaque_ && !readsWhatItWrites(read_))
            facts.state = state_;
        if (!hasOtherExit && !waits_ && !isOpaque_ && facts.condition != nullptr)
            facts.counter = counterIn(withoutParens(*facts.condition));
        return facts;
    }

    /// The slice is of the whole function, any part of which may run between two such jumps.
    LoopFacts factsOfGoto(const Node& jump, const Function& function)
    {
        unsigned gotos = 0;
        forEachInTurn([&](const Node& node) {
            if (isJump(node))
                includeConditionsAround(node);
            gotos += node.kind == Kind::Goto ? 1 : 0;
            isOpaque_ = isOpaque_ || node.kind == Kind::Unfollowed;
        });
        std::vector<const Variable*> state;
        for (const Variable* variable : variables_) {
            if (!writes_.contains(variable) || !isAliveAt(*variable, jump))
                continue;
            if (variable->isParameter || variable->declarator->end <= jump.begin) {
                state.push_back(variable);
                isOpaque_ = isOpaque_ || isHiddenAt(*variable, jump, function);
            } else {
                // It has no name here yet, but another jump may pass its declaration and keep it.
                isOpaque_ = isOpaque_ || gotos > 1;
            }
        }
        std::ranges::sort(state, {}, &Variable::index);
        LoopFacts facts{.body = &jump};
        if (!isOpaque_ && !readsWhatItWrites(read_))
            facts.state = state;
        return facts;
    }

private:
    void forEachInTurn(const std::function<void(const Node&)>& visit) const
    {
        for (const Node* part : turn_)
            forEachNode(*part, visit);
    }

    bool leaves(const Node& jump) const
    {
        const Node* target = jump.parent;
        while (!target->isLoop() && target->kind != Kind::Switch)
            target = target->parent;
        return jump.kind != Kind::Continue && (jump.kind != Kind::Break || target == &loop_);
    }

    bool readsWhatItWrites(const std::set<const Variable*>& read) const
    {
        const bool mayAlias = (read.contains(nullptr) && !written_.empty()) ||
                              (written_.contains(nullptr) && !read.empty());
        return mayAlias ||
               std::ranges::any_of(read, [this](auto* v) { return written_.contains(v); });
    }

    void includeConditionsAround(const Node& node)
    {
        for (const Node* at = node.parent; at != &loop_; at = at->parent)
            if (const Node* condition = conditionOf(*at))
                include(*condition);
    }

    void include(const Node& expression)
    {
        if (!included_.insert(&expression).second)
            return;
        anyReached(expression, [&](const Node& node) {
            const bool isShared = isSynchronising(node) ||
                                  (node.kind == Kind::Load && node.child(0).type->isVolatile);
            if (!isShared)
                addTouched(node, false, read_);
            waits_ = waits_ || isShared;
            // Of what comes from other work-items, only the condition's operands are watched.
            const Node* condition = conditionOf(loop_);
            isOpaque_ =
                isOpaque_ || (isShared && (condition == nullptr || !isInside(node, *condition)));
            return false;
        });
        if (!read_.empty() && std::ranges::any_of(turn_, [](const Node* part) {
                return anyReached(*part, isSynchronising);
            }))
            isOpaque_ = true;
        forEachNode(expression, [this](const Node& node) {
            if (node.kind == Kind::Variable && node.variable->isRegister)
                includeVariable(*node.variable);
        });
    }

    bool isDeclaredInTurn(const Variable& variable) const
    {
        return variable.declarator != nullptr && std::ranges::any_of(turn_, [&](const Node* part) {
                   return isInside(*variable.declarator, *part);
               });
    }

    void includeVariable(const Variable& variable)
    {
        if (!variables_.insert(&variable).second || !writes_.contains(&variable))
            return;
        if (!isDeclaredInTurn(variable))
            state_.push_back(&variable);
        for (auto [write, end] = writes_.equal_range(&variable); write != end; ++write) {
            const Node* whole = write->second;
            while (whole->parent->type != nullptr)
                whole = whole->parent;
            include(*whole);
            includeConditionsAround(*whole);
        }
    }

    bool isFixed(const Node& expression) const
    {
        std::set<const Variable*> read;
        const bool changes = anyReached(expression, [&](const Node& node) {
            addTouched(node, false, read);
            return node.kind == Kind::Variable && writes_.contains(node.variable);
        });
        return !changes && !readsWhatItWrites(read);
    }

    bool movesByEqualSteps(const Node& operand) const
    {
        const Variable* variable = variableOf(operand);
        if (variable == nullptr || writes_.count(variable) != 1 || operand.type->lanes > 1 ||
            operand.type->kind != ExpressionType::Kind::Number || variable->type->size < 4)
            return false;
        const Node& write = *writes_.find(variable)->second;
        for (const Node* at = write.parent; at != &loop_; at = at->parent)
            if (at->isLoop())
                return false;
        return write.kind == Kind::Increment ||
               ((write.op == "+=" || write.op == "-=") && isFixed(write.child(1)));
    }

    std::optional<LoopFacts::Counter> counterIn(const Node& condition) const
    {
        if (!condition.isComparison())
            return std::nullopt;
        const Node& left = condition.child(0);
        const Node& right = condition.child(1);
        if (movesByEqualSteps(left) && isFixed(right))
            return LoopFacts::Counter{&left, &right, condition.op};
        if (!movesByEqualSteps(right) || !isFixed(left))
            return std::nullopt;
        std::string mirrored = condition.op;
        if (mirrored[0] == '<' || mirrored[0] == '>')
            mirrored[0] = mirrored[0] == '<' ? '>' : '<';
        return LoopFacts::Counter{&right, &left, mirrored};
    }

    const Node& loop_;
    /// The parts that run on every turn.
    std::vector<const Node*> turn_;
    std::multimap<const Variable*, const Node*> writes_;
    std::set<const Variable*> written_;
    std::set<const Variable*> read_;
    std::set<const Node*> included_;
    std::set<const Variable*> variables_;
    std::vector<const Variable*> state_;
    bool waits_ = false;
    bool isOpaque_ = false;
};

/// Whether `write` brings a counter nearer to a bound that lies above it, or below.
bool approaches(const Node& write, bool rises, const Proofs& proofs)
{
    if (write.kind == Kind::Increment)
        return contains(write.op, rises ? "+" : "-");
    const Node& step = write.child(1);
    if (!step.type->isScalarInteger() || proofs.rangeOf(step).low <= 0)
        return false;
    if (rises)
        return write.op == "+=" || (write.op == "<<=" && write.type->isSigned());
    return write.op == "-=" ? write.type->isSigned() : write.op == ">>=" || write.op == "/=";
}

bool countsTowardsBound(const Node& loop, const Node& test, const Proofs& proofs)
{
    const Node& condition = withoutParens(test);
    if (condition.is(Kind::Binary, "&&"))
        return countsTowardsBound(loop, condition.child(0), proofs) ||
               countsTowardsBound(loop, condition.child(1), proofs);
    if (!condition.isComparison() || condition.op == "==" || condition.op == "!=")
        return false;
    const Variable* counter = variableOf(asWritten(condition.child(0)));
    const ExpressionType& compared = *condition.child(0).type;
    if (counter == nullptr || !counter->type->isScalarInteger() || counter->type->size < 4 ||
        (condition.op.size() == 2 && !compared.isSigned() && condition.op != "<="))
        return false;
    const auto writesCounter = [&](const Node& node) {
        return node.isWrite() && variableOf(node.child(0)) == counter;
    };
    return !anyNode(loop.child(3), writesCounter) && anyNode(loop.child(2), [&](const Node& node) {
        return writesCounter(node) && approaches(node, condition.op[0] == '<', proofs) &&
               (condition.op != ">=" || node.kind == Kind::Increment || node.op == "-=");
    });
}

} // namespace

bool seemsToEnd(const Node& loop, const Proofs& proofs)
{
    const Node* condition = conditionOf(loop);
    return condition != nullptr &&
           (condition->integer == 0 ||
            (loop.kind == Kind::For && countsTowardsBound(loop, *condition, proofs)));
}

bool makesLoop(const Node& node, const Function& function)
{
    const auto isEarlierTarget = [&](const Node& label) {
        return label.kind == Kind::Label && label.name == node.name && label.begin < node.begin;
    };
    return node.isLoop() || (node.kind == Kind::Goto && anyNode(*function.body, isEarlierTarget));
}

LoopFacts factsOf(const Node& loop, const Function& function)
{
    return loop.isLoop() ? LoopSlice(loop).facts()
                         : LoopSlice(*function.body).factsOfGoto(loop, function);
}

} // namespace clyde::frontend
