#include "frontend/analysis/interpreter.h"

#include "frontend/analysis/abstract_state.h"
#include "frontend/analysis/argument_parts.h"
#include "frontend/analysis/known_builtins.h"
#include "frontend/syntax/access.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Claim = Proofs::Claim;

constexpr std::uint64_t mostSteps = 4'000'000;
constexpr unsigned deepestCall = 64;
/// No buffer is this large, and sums of such offsets are far from wrapping in 64 bits.
constexpr Integer farthestOffset = Integer{1} << 56U;

struct TooLong {};

/// `range` if the type holds it; else it may wrap, to anything.
Value fitted(const std::optional<Interval>& range, const ExpressionType& type)
{
    if (!type.isScalarInteger())
        return std::nullopt;
    const Interval all = Interval::of(type);
    return Known{range && range->isWithin(all) ? *range : all};
}

bool mayBeUndefined(const Value& value)
{
    return value && value->mayBeUndefined;
}

Value undefined(const ExpressionType& type)
{
    return type.isScalarInteger()
               ? Value(Known{.range = Interval::of(type), .mayBeUndefined = true})
               : std::nullopt;
}

Value converted(const Value& value, const ExpressionType& from, const ExpressionType& to)
{
    if (mayBeUndefined(value))
        return undefined(to);
    if (from.isPointer() && to.isPointer())
        return value;
    return fitted(value && from.isScalarInteger() ? std::optional(value->range) : std::nullopt, to);
}

Value moved(Value pointer, const Value& index, Integer stride)
{
    const auto bytes = index ? apply("*", index->range, Interval::only(stride), 0) : std::nullopt;
    const auto offset = pointer && bytes ? apply("+", pointer->range, *bytes, 0) : std::nullopt;
    if (!pointer || !offset || mayBeUndefined(index) ||
        !offset->isWithin(Interval::between(-farthestOffset, farthestOffset)))
        return std::nullopt;
    pointer->range = *offset;
    return pointer;
}

bool fits(const Value& address, Integer size)
{
    return address && address->range.low >= 0 && address->range.high + size <= address->objectSize;
}

std::string_view negated(std::string_view op)
{
    static const std::map<std::string_view, std::string_view> table{
        {"<", ">="}, {">=", "<"}, {">", "<="}, {"<=", ">"}, {"==", "!="}, {"!=", "=="}};
    return table.at(op);
}

/// One call of one function.
class Activation {
public:
    struct Shared {
        const Program& program;
        const protocol::StepFacts& step;
        Proofs& proofs;
        /// The value that each expression had when it was last met, by `Node::id`.
        std::vector<Value> last;
        std::map<const Node*, Integer> argumentParts;
        /// Whether an undefined value has gone where it is not followed, such as into memory; and
        /// whether all that comes from such a place is therefore taken to be undefined.
        bool hasLostUndefined = false;
        bool distrustsUnknown = false;
        std::uint64_t steps = 0;
        unsigned depth = 0;
    };

    Activation(Shared& shared, const Function& function, std::vector<Value> arguments)
        : shared_(shared), function_(function), state_{true, std::move(arguments)}
    {
        state_.values.resize(function.variableCount);
    }

    Value run()
    {
        if (++shared_.depth > deepestCall)
            throw TooLong();
        execute(*function_.body);
        --shared_.depth;
        return state_.isReached ? std::nullopt : returned_.value_or(std::nullopt);
    }

private:
    State leave() { return std::exchange(state_, {}); }
    const Value& lastOf(const Node& node) const { return shared_.last[node.id]; }

    void spend(std::uint64_t steps)
    {
        shared_.steps += steps;
        if (shared_.steps > mostSteps)
            throw TooLong();
    }

    void lose(const Value& value)
    {
        shared_.hasLostUndefined = shared_.hasLostUndefined || mayBeUndefined(value);
    }

    /// A type that is narrower than `int` cannot hold the result of an overflow.
    Value anyValueOf(const ExpressionType& type) const
    {
        return shared_.distrustsUnknown && type.size >= 4 ? undefined(type)
                                                          : fitted(std::nullopt, type);
    }

    Value* slotOf(const Node& lvalue)
    {
        const Node& node = withoutParens(lvalue);
        const Variable* variable = node.kind == Kind::Variable ? node.variable : nullptr;
        if (variable == nullptr || !variable->isRegister || !state_.isReached)
            return nullptr;
        return &state_.values.at(variable->index);
    }

    void execute(const Node& node)
    {
        spend(1 + state_.values.size() / 32);
        switch (node.kind) {
        case Kind::If: {
            const State otherwise = branch(node.child(0));
            execute(node.child(1));
            const State afterThen = std::exchange(state_, otherwise);
            if (node.children.size() > 2)
                execute(node.child(2));
            return state_.add(afterThen);
        }
        case Kind::For:
            execute(node.child(0));
            return loop(&node.child(1), node.child(3), &node.child(2), nullptr);
        case Kind::While:
            return loop(&node.child(0), node.child(1), nullptr, nullptr);
        case Kind::Do:
            return loop(nullptr, node.child(0), nullptr, &node.child(1));
        case Kind::Switch:
            return executeSwitch(node);
        case Kind::Case:
            state_.add(switched_);
            return execute(node.child(0));
        case Kind::Label:
            state_ = {true, std::vector<Value>(function_.variableCount)};
            return execute(node.child(0));
        case Kind::Goto:
            for (const Value& value : leave().values)
                lose(value);
            return;
        case Kind::Break:
            return broken_.add(leave());
        case Kind::Continue:
            return continued_.add(leave());
        case Kind::Return:
        case Kind::Declarator:
            return deliver(node);
        default:
            if (node.type != nullptr)
                evaluate(node);
            else
                std::ranges::for_each(node.children,
                                      [this](const Node* child) { execute(*child); });
        }
    }

    void deliver(const Node& node)
    {
        const Value value = node.children.empty() ? std::nullopt : evaluate(node.child(0));
        if (!state_.isReached)
            return;
        if (node.kind == Kind::Declarator) {
            state_.values.at(node.variable->index) = value;
            if (!node.variable->isRegister)
                lose(value);
            return;
        }
        returned_ = returned_ ? unite(*returned_, value) : value;
        state_ = {};
    }

    void executeSwitch(const Node& node)
    {
        evaluate(node.child(0));
        const State outerSwitched = std::exchange(switched_, leave());
        const State outerBroken = std::exchange(broken_, {});
        execute(node.child(1));
        state_.add(std::exchange(broken_, outerBroken));
        state_.add(std::exchange(switched_, outerSwitched));
    }

    void loop(const Node* testBefore, const Node& body, const Node* step, const Node* testAfter)
    {
        const State outerBroken = std::exchange(broken_, {});
        const State outerContinued = std::exchange(continued_, {});
        for (State head = state_;; state_ = head) {
            if (testBefore != nullptr && testBefore->kind != Kind::Empty)
                broken_.add(branch(*testBefore));
            execute(body);
            state_.add(std::exchange(continued_, {}));
            if (step != nullptr)
                execute(*step);
            if (testAfter != nullptr)
                broken_.add(branch(*testAfter));
            state_.add(head);
            if (state_ == head)
                break;
            widenFrom(head);
            head = state_;
        }
        state_ = std::exchange(broken_, outerBroken);
        continued_ = outerContinued;
    }

    void widenFrom(const State& old)
    {
        for (std::size_t i = 0; i < old.values.size(); ++i) {
            Value& value = state_.values[i];
            const Value& before = old.values[i];
            // Loading a variable cuts its range down to that of its type.
            const Integer far = Integer{1} << 65U;
            if (value && before)
                value->range = widen(before->range, value->range, Interval::between(-far, far));
        }
    }

    /// Goes on where `condition` holds, and returns the state where it does not.
    State branch(const Node& condition)
    {
        const Node& node = withoutParens(condition);
        if (node.type->lanes == 1 && node.is(Kind::Unary, "!"))
            return std::exchange(state_, branch(node.child(0)));
        if (node.type->lanes == 1 && node.is(Kind::Binary, "&&")) {
            State otherwise = branch(node.child(0));
            otherwise.add(branch(node.child(1)));
            return otherwise;
        }
        if (node.type->lanes == 1 && node.is(Kind::Binary, "||")) {
            const State first = std::exchange(state_, branch(node.child(0)));
            State otherwise = branch(node.child(1));
            state_.add(first);
            return otherwise;
        }
        evaluate(node);
        spend(state_.values.size() / 8);
        State both = state_;
        // After a write, a variable no longer has the value that was compared.
        if (!state_.isReached || anyNode(node, &Node::isWrite))
            return both;
        assume(node, false);
        State otherwise = std::exchange(state_, both);
        assume(node, true);
        return otherwise;
    }

    void assume(const Node& condition, bool holds)
    {
        const Node& left = condition.isComparison() ? condition.child(0) : condition;
        const Node* right = condition.isComparison() ? &condition.child(1) : nullptr;
        const Value a = lastOf(left);
        const Value b = right != nullptr ? lastOf(*right) : Known{};
        if (!left.type->isScalarInteger() || !a || !b || mayBeUndefined(a) || mayBeUndefined(b))
            return;
        const std::string_view written = right != nullptr ? std::string_view(condition.op) : "!=";
        const std::string_view op = holds ? written : negated(written);

        Interval x = a->range;
        Interval y = b->range;
        if (op == "!=") {
            const auto without = [](Interval& range, const Interval& other) {
                range.low += other.isSingle() && range.low == other.low ? 1 : 0;
                range.high -= other.isSingle() && range.high == other.low ? 1 : 0;
            };
            without(x, b->range);
            without(y, a->range);
        }
        const Integer gap = op.size() == 1 ? 1 : 0;
        if (op[0] == '<' || op == "==") {
            x.high = std::min(x.high, b->range.high - gap);
            y.low = std::max(y.low, a->range.low + gap);
        }
        if (op[0] == '>' || op == "==") {
            x.low = std::max(x.low, b->range.low + gap);
            y.high = std::min(y.high, a->range.high - gap);
        }
        confine(left, x.low, x.high);
        if (right != nullptr)
            confine(*right, y.low, y.high);
    }

    /// Learns what it can about the variables in `node` from its lying between `low` and `high`.
    void confine(const Node& node, Integer low, Integer high)
    {
        const Value value = lastOf(node);
        if (!value || !state_.isReached || !node.type->isScalarInteger())
            return;
        if (!clampTo(value->range, low, high)) {
            state_ = {};
            return;
        }
        const auto operand = [&](std::size_t i) {
            return node.child(i).type->isScalarInteger() ? lastOf(node.child(i)) : std::nullopt;
        };
        if (node.integer)
            return;
        if (node.kind == Kind::Load) {
            confineVariable(node, low, high);
        } else if (node.kind == Kind::Paren || node.kind == Kind::Cast) {
            if (const Value inner = operand(0);
                inner && inner->range.isWithin(Interval::of(*node.type)))
                confine(node.child(0), low, high);
        } else if (node.is(Kind::Binary, "+") || node.is(Kind::Binary, "-")) {
            const Value a = operand(0);
            const Value b = operand(1);
            const auto exact = a && b ? apply(node.op, a->range, b->range, 0) : std::nullopt;
            if (!a || !b || !exact || !exact->isWithin(Interval::of(*node.type)))
                return;
            if (node.op == "+") {
                confine(node.child(0), low - b->range.high, high - b->range.low);
                confine(node.child(1), low - a->range.high, high - a->range.low);
            } else {
                confine(node.child(0), low + b->range.low, high + b->range.high);
                confine(node.child(1), a->range.low - high, a->range.high - low);
            }
        }
    }

    void confineVariable(const Node& load, Integer low, Integer high)
    {
        Value* slot = slotOf(load.child(0));
        const Value now = slot != nullptr ? read(load.child(0)) : std::nullopt;
        if (!now)
            return;
        if (const auto range = clampTo(now->range, low, high))
            *slot = Known{*range};
        else
            state_ = {};
    }

    Value read(const Node& lvalue)
    {
        const Value* slot = slotOf(lvalue);
        const Value held = slot != nullptr ? *slot : std::nullopt;
        if (!lvalue.type->isScalarInteger())
            return lvalue.type->isPointer() ? moved(held, Known{}, 0) : std::nullopt;
        if (!held || held->mayBeUndefined)
            return held ? undefined(*lvalue.type) : anyValueOf(*lvalue.type);
        const Interval all = Interval::of(*lvalue.type);
        return fitted(clampTo(held->range, all.low, all.high), *lvalue.type);
    }

    Value evaluate(const Node& node)
    {
        spend(1);
        shared_.proofs.noteVisit(node, state_.isReached);
        Value value;
        if (node.integer)
            value = Known{Interval::only(*node.integer)};
        else if (state_.isReached)
            value = compute(node);
        else if (anyNode(node, [](const Node& inner) { return inner.kind == Kind::Label; }))
            throw TooLong();
        if (!value)
            value = anyValueOf(*node.type);
        // A vector, or an operation that is not followed.
        if (!mayBeUndefined(value) && !node.isComparison() &&
            (node.kind == Kind::Cast || node.kind == Kind::Unary) && node.type->isInteger() &&
            node.op != "!")
            lose(lastOf(node.child(0)));
        if (value && state_.isReached && node.type->isScalarInteger())
            shared_.proofs.noteRange(node, value->range);
        return shared_.last[node.id] = value;
    }

    Value compute(const Node& node)
    {
        switch (node.kind) {
        case Kind::Paren:
            return evaluate(node.child(0));
        case Kind::Load:
            locate(node.child(0));
            noteAccesses(node);
            if (const auto part = shared_.argumentParts.find(&node);
                part != shared_.argumentParts.end())
                return Known{Interval::only(part->second)};
            return read(node.child(0));
        case Kind::AddressOf:
            return locate(node.child(0));
        case Kind::Decay:
            return decay(node);
        case Kind::Cast:
            return converted(evaluate(node.child(0)), *node.child(0).type, *node.type);
        case Kind::Unary: {
            const Value operand = evaluate(node.child(0));
            if (node.op == "-")
                return arithmetic(node, "-", Known{}, operand, *node.type);
            return node.op == "!" ? fitted(Interval::between(0, 1), *node.type) : std::nullopt;
        }
        case Kind::Binary:
            return binary(node);
        case Kind::Assign:
        case Kind::Increment:
            return write(node);
        case Kind::Conditional:
            return conditional(node);
        case Kind::Call:
            return call(node);
        default:
            return unknown(node);
        }
    }

    /// Each operand may be evaluated, or not.
    Value unknown(const Node& node)
    {
        // A block takes a copy of the variables that it names.
        if (node.block != nullptr)
            std::ranges::for_each(state_.values, [this](const Value& value) { lose(value); });
        for (const Node* child : node.children) {
            const State before = anyNode(*child, &Node::isWrite) ? state_ : State();
            execute(*child);
            lose(lastOf(*child));
            state_.add(before);
        }
        return std::nullopt;
    }

    Value locate(const Node& lvalue)
    {
        const Node& node = withoutParens(lvalue);
        if (node.kind == Kind::Variable)
            return Known{Interval::only(0), node.type->size};
        if (node.kind == Kind::Dereference)
            return evaluate(node.child(0));
        Value address;
        if (node.kind == Kind::Member || node.kind == Kind::Lanes) {
            address = node.op == "->" ? evaluate(node.child(0)) : locate(node.child(0));
            return moved(address, Known{Interval::only(node.fieldOffset)}, 1);
        }
        if (node.kind != Kind::Subscript) {
            evaluate(node);
            return std::nullopt;
        }
        address = node.child(0).type->isPointer() ? evaluate(node.child(0)) : locate(node.child(0));
        return moved(address, evaluate(node.child(1)), node.type->size);
    }

    Value decay(const Node& node)
    {
        const Value address = locate(node.child(0));
        if (!narrowsBounds(node))
            return address;
        const Integer size = node.child(0).type->size;
        if (!address || !fits(address, size))
            return std::nullopt;
        std::uint64_t alignment = address->objectAlignment;
        while (!address->range.isMultipleOf(alignment))
            alignment /= 2;
        return Known{.range = Interval::only(0), .objectSize = size, .objectAlignment = alignment};
    }

    Value arithmetic(const Node& node, std::string_view op, const Value& a, const Value& b,
                     const ExpressionType& type)
    {
        if (!a || !b || !type.isScalarInteger()) {
            shared_.proofs.note(Claim::DivisionIsSafe, node, false);
            shared_.proofs.note(Claim::ResultFits, node, false);
            lose(a);
            lose(b);
            return std::nullopt;
        }
        const bool mayOverflow = b->range.mayBe(-1) && a->range.mayBe(Interval::of(type).low);
        if (op == "/" || op == "%")
            shared_.proofs.note(Claim::DivisionIsSafe, node, !b->range.mayBe(0) && !mayOverflow);
        const auto exact = apply(op, a->range, b->range, infoOf(type.scalar).size * 8);
        const bool resultFits = exact && exact->isWithin(Interval::of(type));
        shared_.proofs.note(Claim::ResultFits, node, resultFits);
        const bool canOverflow =
            type.isSigned() && type.size >= 4 && (op == "+" || op == "-" || op == "*");
        if (a->mayBeUndefined || b->mayBeUndefined || (canOverflow && !resultFits))
            return undefined(type);
        return fitted(exact, type);
    }

    Value binary(const Node& node)
    {
        if (node.isLogical() && node.type->lanes == 1) {
            state_.add(branch(node));
            return fitted(Interval::between(0, 1), *node.type);
        }
        const Value a = evaluate(node.child(0));
        const Value b = evaluate(node.child(1));
        const bool startsWithPointer = node.child(0).type->isPointer();
        if (node.op == ",")
            return b;
        if (node.isComparison())
            return fitted(Interval::between(0, 1), *node.type);
        if (!node.type->isPointer())
            return startsWithPointer ? std::nullopt : arithmetic(node, node.op, a, b, *node.type);
        const Integer stride = node.type->element->size;
        return startsWithPointer ? moved(a, b, node.op == "-" ? -stride : stride)
                                 : moved(b, a, stride);
    }

    Value write(const Node& node)
    {
        const bool isIncrement = node.kind == Kind::Increment;
        const Value right = isIncrement ? Known{Interval::only(1)} : evaluate(node.child(1));
        locate(node.child(0));
        noteAccesses(node);

        const ExpressionType& type = *node.type;
        const Value old = read(node.child(0));
        const std::string op =
            isIncrement ? node.op.substr(1, 1) : node.op.substr(0, node.op.size() - 1);
        Value result = right;
        if (!op.empty() && type.isPointer()) {
            result = moved(old, right, Integer{type.element->size} * (op == "-" ? -1 : 1));
        } else if (!op.empty()) {
            // The right side has the type that the sum is worked out in; a shift's has not.
            const bool keepsType = isIncrement || op == "<<" || op == ">>";
            const ExpressionType& common = keepsType ? type : *node.child(1).type;
            result = converted(arithmetic(node, op, converted(old, type, common), right, common),
                               common, type);
        }
        if (Value* slot = slotOf(node.child(0)))
            *slot = result;
        else
            lose(result);
        return node.op.starts_with('x') ? old : result;
    }

    Value conditional(const Node& node)
    {
        // With a vector as its condition, both sides are evaluated.
        if (node.child(0).type->lanes > 1)
            return unknown(node);
        const State otherwise = branch(node.child(0));
        const Value a = evaluate(node.child(1));
        const State afterFirst = std::exchange(state_, otherwise);
        const Value b = evaluate(node.child(2));
        const bool reachesSecond = state_.isReached;
        state_.add(afterFirst);
        if (!afterFirst.isReached || !reachesSecond)
            return reachesSecond ? b : a;
        return unite(a, b);
    }

    Value call(const Node& node)
    {
        // An assertion's operands are not evaluated when its check is off.
        if (node.builtin.maySkipOperands)
            return unknown(node);
        std::vector<Value> arguments;
        arguments.reserve(node.children.size());
        for (const Node* argument : node.children)
            arguments.push_back(evaluate(*argument));
        if (node.callee != nullptr) {
            for (std::size_t i = 0; i < std::min(arguments.size(), node.callee->parameters.size());
                 ++i)
                if (!node.callee->parameters[i]->isRegister)
                    lose(arguments[i]);
            return Activation(shared_, *node.callee, std::move(arguments)).run();
        }
        noteAccesses(node);
        const bool isUndefined = std::ranges::any_of(arguments, mayBeUndefined);
        const auto range = isUndefined ? std::nullopt : builtinRange(node, arguments, shared_.step);
        shared_.proofs.note(Claim::ResultFits, node,
                            range && node.type->isScalarInteger() &&
                                range->isWithin(Interval::of(*node.type)));
        if (isUndefined) {
            shared_.hasLostUndefined = true;
            return undefined(*node.type);
        }
        return range || node.calls(Role::WorkItem) ? fitted(range, *node.type) : std::nullopt;
    }

    /// The operands of `node` have just been evaluated.
    void noteAccesses(const Node& node)
    {
        for (const Access& access : accessesOf(node)) {
            Value address = access.pointer != nullptr ? lastOf(*access.pointer) : std::nullopt;
            bool isAligned = address && address->range.isMultipleOf(access.alignment) &&
                             address->objectAlignment >= access.alignment;
            for (const Access::Index& index : access.indices) {
                const Value& value = lastOf(*index.value);
                address = moved(address, value, index.stride);
                if (index.length > 0)
                    shared_.proofs.note(
                        Claim::IndexInBounds, *index.value,
                        value && value->range.isWithin(Interval::between(0, index.length - 1)));
            }
            if (access.pointer == nullptr)
                continue;
            address = moved(address, Known{Interval::only(access.offset)}, 1);
            isAligned = isAligned || !mayBeMisaligned(access, shared_.program);
            shared_.proofs.note(Claim::PointerInBounds, *access.pointer,
                                fits(address, access.size) && isAligned && access.count == nullptr);
            if (address && address->parameter && address->range.high >= 0)
                shared_.proofs.noteExtent(
                    *address->parameter,
                    static_cast<std::uint64_t>(address->range.high + access.size));
        }
    }

    Shared& shared_;
    const Function& function_;
    State state_;
    State broken_;
    State continued_;
    State switched_;
    std::optional<Value> returned_;
};

std::vector<Value> launchArguments(const Function& kernel, const protocol::StepFacts& step)
{
    std::vector<Value> arguments(kernel.parameters.size());
    for (unsigned i = 0; i < arguments.size() && i < step.arguments.size(); ++i) {
        const ExpressionType& type = *kernel.parameters[i]->type;
        const std::optional<std::uint64_t>& least = step.leastArguments()[i];
        const auto valueOf = [&](std::uint64_t bits) {
            return type.isSigned() ? Integer{static_cast<std::int64_t>(bits)} : Integer{bits};
        };
        if (least && type.isPointer())
            arguments[i] = Known{Interval::only(0), *least, i};
        else if (least && type.isScalarInteger())
            arguments[i] = Known{Interval::between(valueOf(*least), valueOf(*step.arguments[i]))};
    }
    return arguments;
}

} // namespace

bool interpret(const Program& program, const protocol::StepFacts& step, Proofs& proofs)
{
    const Function& kernel = *program.kernelNamed(step.kernel);
    Activation::Shared shared{program, step, proofs, std::vector<Value>(program.nodes.size()),
                              argumentPartsOf(kernel, step)};
    try {
        Activation(shared, kernel, launchArguments(kernel, step)).run();
        // A claim stands only if it holds in both turns.
        shared.distrustsUnknown = shared.hasLostUndefined;
        shared.steps = 0;
        if (shared.distrustsUnknown)
            Activation(shared, kernel, launchArguments(kernel, step)).run();
        return true;
    } catch (const TooLong&) {
        return false;
    }
}

} // namespace clyde::frontend
