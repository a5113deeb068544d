#include "frontend/rehearsal/group_walk.h"

#include "frontend/analysis/argument_parts.h"
#include "frontend/analysis/barriers.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// About 0.2 s. After that, one turn of each loop stands for all.
constexpr std::uint64_t stepsForLoops = 7'000'000;
constexpr std::uint64_t stepsInAll = 9'000'000;
/// The same after so many turns of a loop that touches nothing in question, or whose end depends on
/// data.
constexpr unsigned fewTurns = 70;

class GroupWalk {
public:
    GroupWalk(const Script& script, GroupNumbers& numbers, AccessJudge& judge, Effort& effort)
        : script_(script), numbers_(numbers), judge_(judge), effort_(effort),
          operands_(script.program.nodes.size()), isRunning_(script.program.functions.size()),
          now_{numbers.everyone(), std::vector<Held>(script.slots())}
    {
    }

    void run()
    {
        const protocol::StepFacts& step = script_.step;
        std::vector<Held> arguments;
        for (const Variable* parameter : script_.kernel.parameters) {
            const unsigned i = parameter->index;
            Held& argument = arguments.emplace_back();
            if (parameter->type->isPointer())
                argument = {{0}, parameter};
            else if (i < step.arguments.size() && step.arguments[i] == step.leastArguments()[i])
                argument.number = valueOf(step.arguments[i], *parameter->type);
        }
        enter(script_.kernel, std::move(arguments));
    }

private:
    /// Where the work-items wait that have jumped.
    struct Exit {
        Scene scene;
        /// How often some may or may not have jumped.
        std::uint64_t doubts = 0;
    };

    static Spread valueOf(const std::optional<Integer>& value)
    {
        return value && *value >= -largestTerm && *value <= largestTerm
                   ? Spread{static_cast<Term>(*value)}
                   : Spread();
    }

    static Spread valueOf(const std::optional<std::uint64_t>& bits, const ExpressionType& type)
    {
        if (!bits || !type.isScalarInteger())
            return {};
        return valueOf(type.isSigned() ? Integer{static_cast<Term>(*bits)} : Integer{*bits});
    }

    Scene leave() { return std::exchange(now_, {}); }
    void join(Scene others) { now_.add(std::move(others), numbers_.arithmetic); }
    std::uint64_t doubtfulJumps() const
    {
        return broken_.doubts + continued_.doubts + returned_.doubts;
    }

    void jumpTo(Exit& exit)
    {
        exit.doubts += now_.hasDoubt() ? 1 : 0;
        exit.scene.add(leave(), numbers_.arithmetic);
    }

    Held* slotOf(const Node& lvalue)
    {
        const Node& node = withoutParens(lvalue);
        const Variable* variable = node.kind == Kind::Variable ? node.variable : nullptr;
        return variable != nullptr && Script::isFollowed(*variable)
                   ? &now_.variables[script_.slotOf(*variable)]
                   : nullptr;
    }

    Held enter(const Function& function, std::vector<Held> arguments)
    {
        if (isRunning_[function.index])
            throw RehearsalTooLong();
        isRunning_[function.index] = true;
        arguments.resize(function.parameters.size());
        for (const Variable* parameter : function.parameters)
            now_.variables[script_.slotOf(*parameter)] = std::move(arguments[parameter->index]);
        const Crowd callers = now_.crowd;
        Exit outerReturned = std::exchange(returned_, {});
        Held outerResult = std::exchange(result_, {});
        execute(*function.body);
        if (now_.isReached())
            result_ = {};
        join(std::exchange(returned_, std::move(outerReturned)).scene);
        now_.regain(callers);
        isRunning_[function.index] = false;
        return std::exchange(result_, std::move(outerResult));
    }

    void execute(const Node& node)
    {
        if (!script_.matters(node) ||
            (!now_.isReached() && node.kind != Kind::Block && node.kind != Kind::Case))
            return;
        ++effort_.steps;
        if (node.type != nullptr) {
            evaluate(node);
        } else if (node.kind == Kind::If) {
            executeIf(node);
        } else if (node.isLoop()) {
            executeLoop(node);
        } else if (node.kind == Kind::Switch) {
            executeSwitch(node);
        } else if (node.kind == Kind::Break || node.kind == Kind::Continue) {
            jumpTo(node.kind == Kind::Break ? broken_ : continued_);
        } else if (node.kind == Kind::Return || node.kind == Kind::Declarator) {
            deliver(node);
        } else {
            if (node.kind == Kind::Case)
                join(switched_);
            for (const Node* child : node.children)
                execute(*child);
        }
    }

    void deliver(const Node& node)
    {
        if (node.kind == Kind::Declarator)
            now_.variables[script_.slotOf(*node.variable)] = {};
        Held value = node.children.empty() ? Held() : evaluate(node.child(0));
        if (!now_.isReached())
            return;
        if (node.kind == Kind::Declarator) {
            now_.variables[script_.slotOf(*node.variable)] = std::move(value);
            return;
        }
        const Scene& earlier = returned_.scene;
        result_ = earlier.isReached()
                      ? merged(result_, earlier.crowd, value, now_.crowd, numbers_.arithmetic)
                      : value;
        jumpTo(returned_);
    }

    void executeIf(const Node& node)
    {
        const Crowd before = now_.crowd;
        const std::uint64_t doubts = doubtfulJumps();
        Scene other = branch(node.child(0));
        execute(node.child(1));
        std::swap(now_, other);
        if (node.children.size() > 2)
            execute(node.child(2));
        join(std::move(other));
        if (doubtfulJumps() == doubts)
            now_.regain(before);
    }

    /// Each work-item may go to any of its cases, or to none.
    void executeSwitch(const Node& node)
    {
        execute(node.child(0));
        if (!now_.isReached())
            return;
        const Crowd before = now_.crowd;
        const std::uint64_t doubts = continued_.doubts + returned_.doubts;
        forEachNode(node, [this](const Node& inner) {
            if (inner.kind == Kind::Declarator && script_.matters(inner))
                now_.variables[script_.slotOf(*inner.variable)] = {};
        });
        now_.doubtAll();
        Scene outerSwitched = std::exchange(switched_, leave());
        Exit outerBroken = std::exchange(broken_, {});
        execute(node.child(1));
        join(std::exchange(broken_, std::move(outerBroken)).scene);
        join(std::exchange(switched_, std::move(outerSwitched)));
        if (continued_.doubts + returned_.doubts == doubts)
            now_.regain(before);
    }

    /// Returns whether it is known who goes on.
    bool testLoop(const Node* condition)
    {
        if (condition == nullptr)
            return true;
        Scene leaving = branch(*condition);
        bool isKnown = true;
        for (std::size_t item = 0; item < leaving.crowd.size() && now_.isReached(); ++item)
            isKnown = isKnown && (leaving.crowd[item] == Presence::Absent ||
                                  now_.crowd[item] == Presence::Absent);
        broken_.scene.add(std::move(leaving), numbers_.arithmetic);
        return isKnown;
    }

    bool runTurn(const Node& loop)
    {
        bool isKnown = loop.kind == Kind::Do || testLoop(conditionOf(loop));
        const Crowd before = now_.crowd;
        const std::uint64_t doubts = broken_.doubts + returned_.doubts;
        execute(loop.kind == Kind::Do ? loop.child(0) : *loop.children.back());
        join(std::exchange(continued_, {}).scene);
        if (broken_.doubts + returned_.doubts == doubts)
            now_.regain(before);
        if (loop.kind == Kind::For)
            execute(loop.child(2));
        return (loop.kind != Kind::Do || testLoop(conditionOf(loop))) && isKnown;
    }

    void executeLoop(const Node& loop)
    {
        if (loop.kind == Kind::For)
            execute(loop.child(0));
        const Crowd before = now_.crowd;
        const std::uint64_t doubts = returned_.doubts;
        Exit outerBroken = std::exchange(broken_, {});
        Exit outerContinued = std::exchange(continued_, {});
        for (unsigned turn = 0; now_.isReached() && effort_.steps < stepsForLoops; ++turn) {
            const bool isInDoubt = broken_.doubts > 0 || returned_.doubts != doubts;
            if ((turn >= fewTurns && (isInDoubt || !script_.acts(loop))) || !runTurn(loop))
                break;
        }
        if (now_.isReached()) {
            // With all that it changes unknown, one turn stands for any.
            forEachNode(loop, [this](const Node& inner) {
                if (Held* slot = inner.isWrite() ? slotOf(inner.child(0)) : nullptr)
                    *slot = {{}, inner.op == "=" ? nullptr : slot->object, slot->isNarrowed};
            });
            now_.doubtAll();
            runTurn(loop);
        }
        now_ = std::exchange(broken_, std::move(outerBroken)).scene;
        continued_ = std::move(outerContinued);
        if (returned_.doubts == doubts)
            now_.regain(before);
    }

    /// Goes on where `condition` holds, and returns those for which it does not.
    Scene branch(const Node& condition)
    {
        const Node& node = withoutParens(condition);
        if (node.type->lanes == 1 && node.is(Kind::Unary, "!")) {
            Scene holds = branch(node.child(0));
            return std::exchange(now_, std::move(holds));
        }
        if (node.type->lanes == 1 && node.is(Kind::Binary, "&&")) {
            Scene otherwise = branch(node.child(0));
            otherwise.add(branch(node.child(1)), numbers_.arithmetic);
            return otherwise;
        }
        if (node.type->lanes == 1 && node.is(Kind::Binary, "||")) {
            Scene first = branch(node.child(0));
            std::swap(now_, first);
            Scene otherwise = branch(node.child(1));
            join(std::move(first));
            return otherwise;
        }
        const Spread value = evaluate(node).number;
        if (!node.type->isScalarInteger() || !now_.isReached())
            return now_.divide({}, effort_);
        return now_.divide(
            value.ofGroup == nullptr ? value : numbers_.compared("!=", value, {0}, now_.crowd),
            effort_);
    }

    Held evaluate(const Node& node)
    {
        if (++effort_.steps > stepsInAll)
            throw RehearsalTooLong();
        if (node.integer)
            return {valueOf(node.integer)};
        const bool isFollowed = Script::holdsNumber(*node.type);
        if (!now_.isReached() || (!isFollowed && !script_.matters(node)))
            return {};
        Held value = compute(node);
        if (script_.asksAboutResult(node) && now_.isReached()) {
            const Held* slot = node.isWrite() ? slotOf(node.child(0)) : nullptr;
            judge_.judgeResult(node, (slot != nullptr ? *slot : value).number, now_.crowd);
        }
        return isFollowed && now_.isReached() ? std::move(value) : Held();
    }

    /// Also keeps the value, for the access that it is an operand of.
    Held operand(const Node& node) { return operands_[node.id] = evaluate(node); }

    Held compute(const Node& node)
    {
        switch (node.kind) {
        case Kind::Paren:
            return evaluate(node.child(0));
        case Kind::Load:
            if (const Held* slot = slotOf(node.child(0)))
                return *slot;
            if (const auto part = argumentParts_.find(&node); part != argumentParts_.end())
                return {valueOf(part->second)};
            visitAccesses(node);
            return {};
        case Kind::AddressOf:
            return locate(node.child(0));
        case Kind::Decay: {
            Held address = locate(node.child(0));
            address.isNarrowed = address.isNarrowed || narrowsBounds(node);
            return address;
        }
        case Kind::Cast:
            return converted(evaluate(node.child(0)), *node.child(0).type, *node.type);
        case Kind::Unary:
            return unary(node);
        case Kind::Binary:
            return binary(node);
        case Kind::Assign:
        case Kind::Increment:
            return write(node);
        case Kind::Conditional:
            return node.child(0).type->lanes > 1 ? unknown(node) : conditional(node);
        case Kind::Call:
            return node.builtin.maySkipOperands ? unknown(node) : call(node);
        default:
            return unknown(node);
        }
    }

    Held converted(Held value, const ExpressionType& from, const ExpressionType& to)
    {
        if (from.isPointer() || to.isPointer() || !now_.isReached())
            return from.isPointer() && to.isPointer() ? std::move(value) : Held();
        return {numbers_.converted(value.number, to, now_.crowd)};
    }

    /// Each operand may be evaluated, or not.
    Held unknown(const Node& node)
    {
        const auto mayChange = [](const Node& part) {
            return part.isWrite() || part.kind == Kind::Call;
        };
        for (const Node* child : node.children) {
            if (!script_.matters(*child) || !anyNode(*child, mayChange)) {
                execute(*child);
                continue;
            }
            const Crowd before = now_.crowd;
            Scene skipping = now_.divide({}, effort_);
            execute(*child);
            join(std::move(skipping));
            now_.regain(before);
        }
        return {};
    }

    Held moved(Held pointer, const Spread& index, Term stride)
    {
        pointer.number =
            now_.isReached() ? numbers_.moved(pointer.number, index, stride, now_.crowd) : Spread();
        return pointer;
    }

    /// Evaluates the pointer and the indices of `lvalue`. Only if asked does it add them up.
    Held locate(const Node& lvalue, bool wantsAddress = true)
    {
        const Node& node = withoutParens(lvalue);
        if (node.kind == Kind::Variable)
            return AccessJudge::addressOf(node.variable);
        if (node.kind == Kind::Dereference)
            return operand(node.child(0));
        const bool isPart = node.kind == Kind::Member || node.kind == Kind::Lanes;
        if (!isPart && node.kind != Kind::Subscript) {
            execute(node);
            return {};
        }
        const Node& base = node.child(0);
        Held address = base.type->isPointer() ? operand(base) : locate(base, wantsAddress);
        const Spread index = isPart ? Spread{1} : operand(node.child(1)).number;
        return wantsAddress ? moved(std::move(address), index,
                                    static_cast<Term>(isPart ? node.fieldOffset : node.type->size))
                            : Held();
    }

    void visitAccesses(const Node& node)
    {
        if (!script_.matters(node))
            return;
        if (node.kind != Kind::Call)
            locate(node.child(0), false);
        const auto found = script_.accesses().find(&node);
        if (found != script_.accesses().end() && now_.isReached())
            for (const Access& access : found->second)
                judge_.judge(access, operands_, now_);
    }

    Held unary(const Node& node)
    {
        const Spread value = evaluate(node.child(0)).number;
        if (!node.child(0).type->isScalarInteger() || !now_.isReached())
            return {};
        if (node.op == "!")
            return {numbers_.compared("==", value, {0}, now_.crowd)};
        return {node.op == "+" ? value
                               : numbers_.computed("-", {node.op == "~" ? -1 : 0}, value,
                                                   *node.type, now_.crowd)};
    }

    /// The two ways join again, each with its value.
    Held joined(const Crowd& before, const Held& value, Scene other, const Held& ofOther)
    {
        Held result = !now_.isReached() || !other.isReached()
                          ? (now_.isReached() ? value : ofOther)
                          : merged(value, now_.crowd, ofOther, other.crowd, numbers_.arithmetic);
        join(std::move(other));
        now_.regain(before);
        return result;
    }

    Held conditional(const Node& node)
    {
        const Crowd before = now_.crowd;
        Scene other = branch(node.child(0));
        const Held first = evaluate(node.child(1));
        std::swap(now_, other);
        const Held second = evaluate(node.child(2));
        return joined(before, second, std::move(other), first);
    }

    Held binary(const Node& node)
    {
        if (node.isLogical() && node.type->lanes == 1) {
            const Crowd before = now_.crowd;
            Scene otherwise = branch(node);
            return joined(before, {{1}}, std::move(otherwise), {{0}});
        }
        Held a = evaluate(node.child(0));
        Held b = evaluate(node.child(1));
        const ExpressionType& left = *node.child(0).type;
        if (node.op == "," || !now_.isReached())
            return b;
        if (node.type->isPointer()) {
            const auto stride = static_cast<Term>(node.type->element->size);
            return left.isPointer()
                       ? moved(std::move(a), b.number, node.op == "-" ? -stride : stride)
                       : moved(std::move(b), a.number, stride);
        }
        if (left.isPointer() || node.child(1).type->isPointer())
            return node.isComparison() && canCompare(a, b)
                       ? Held{numbers_.compared(node.op, a.number, b.number, now_.crowd)}
                       : Held();
        return {node.isComparison()
                    ? numbers_.compared(node.op, a.number, b.number, left, now_.crowd)
                    : numbers_.computed(node.op, a.number, b.number, *node.type, now_.crowd)};
    }

    /// An address just before an object may wrap.
    bool canCompare(const Held& a, const Held& b)
    {
        constexpr Bounds near{0, INT32_MAX};
        return a.object != nullptr && a.object == b.object &&
               numbers_.arithmetic.isWithin(a.number, near, now_.crowd) &&
               numbers_.arithmetic.isWithin(b.number, near, now_.crowd);
    }

    Held write(const Node& node)
    {
        const bool isIncrement = node.kind == Kind::Increment;
        if (slotOf(node.child(0)) == nullptr) {
            if (!isIncrement)
                execute(node.child(1));
            visitAccesses(node);
            return {};
        }
        Held result = isIncrement ? Held{{1}} : evaluate(node.child(1));
        if (!now_.isReached())
            return {};
        const ExpressionType& type = *node.type;
        Held old = *slotOf(node.child(0));
        const std::string_view written = node.op;
        const std::string_view op =
            isIncrement ? written.substr(1, 1) : written.substr(0, written.size() - 1);
        if (!op.empty() && type.isPointer()) {
            const auto stride = static_cast<Term>(type.element->size);
            result = moved(old, result.number, op == "-" ? -stride : stride);
        } else if (!op.empty()) {
            // The right side has the type that the sum is worked out in; a shift's has not.
            const ExpressionType& common =
                isIncrement || op.size() == 2 ? type : *node.child(1).type;
            const Spread left = numbers_.converted(old.number, common, now_.crowd);
            result = converted({numbers_.computed(op, left, result.number, common, now_.crowd)},
                               common, type);
        }
        *slotOf(node.child(0)) = result;
        return written.starts_with('x') ? old : result;
    }

    Held call(const Node& node)
    {
        const bool isFollowed = node.callee != nullptr || GroupNumbers::isFollowed(node);
        if (!isFollowed && !script_.matters(node))
            return {};
        std::vector<Held> arguments;
        arguments.reserve(node.children.size());
        for (const Node* argument : node.children)
            arguments.push_back(operand(*argument));
        if (!now_.isReached())
            return {};
        if (node.callee != nullptr)
            return enter(*node.callee, std::move(arguments));
        visitAccesses(node);
        if (isBarrier(node))
            judge_.passBarrier(node, now_.crowd);
        if (!isFollowed)
            return {};
        std::vector<Spread> numbers;
        std::ranges::transform(arguments, std::back_inserter(numbers), &Held::number);
        return {numbers_.resultOf(node, numbers, now_.crowd)};
    }

    const Script& script_;
    GroupNumbers& numbers_;
    AccessJudge& judge_;
    Effort& effort_;
    const std::map<const Node*, Integer> argumentParts_ =
        argumentPartsOf(script_.kernel, script_.step);
    /// By `Node::id`.
    std::vector<Held> operands_;
    /// By `Function::index`.
    std::vector<bool> isRunning_;
    Scene now_;
    Scene switched_;
    Exit broken_;
    Exit continued_;
    Exit returned_;
    /// Of those that have returned.
    Held result_;
};

} // namespace

void walkKernel(const Script& script, GroupNumbers& numbers, AccessJudge& judge, Effort& effort)
{
    GroupWalk(script, numbers, judge, effort).run();
}

} // namespace clyde::frontend
