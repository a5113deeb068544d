#include "frontend/analysis/footprints.h"

#include "frontend/analysis/id_sums.h"
#include "frontend/analysis/points_to.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Extent = Footprint::Extent;

struct TooManySteps {};

struct Reached {
    Arrivals arrivals;
    /// By `Variable::index`.
    std::vector<MaybeSum> values;

    void add(const Reached& other)
    {
        if (!arrivals.isReached)
            values = other.values;
        for (std::size_t i = 0; other.arrivals.isReached && i < values.size(); ++i)
            if (values[i] != other.values[i])
                values[i].reset();
        arrivals.add(other.arrivals);
    }
};

bool has(const Node& root, std::initializer_list<Kind> kinds)
{
    return anyNode(root,
                   [&](const Node& node) { return std::ranges::count(kinds, node.kind) > 0; });
}

/// Gathers the footprints of all calls.
class Gathering {
public:
    Gathering(const Program& program, const protocol::StepFacts& step)
        : kernel(*program.kernelNamed(step.kernel)), last(program.nodes.size()),
          found(step.arguments.size()), step_(step), pointsTo_({&kernel})
    {
    }

    void noteUnknown(const Node& node, const Arrivals& arrivals)
    {
        if (node.calls(Role::Image) && node.children.size() > 1)
            noteUnknown(node.child(0), node.builtin.access, arrivals);
        for (const Access& access : accessesOf(node))
            if (access.pointer != nullptr)
                noteUnknown(*access.pointer, access.kind, arrivals);
    }

    void noteUnknown(const Node& pointer, AccessKind kind, const Arrivals& arrivals)
    {
        const PointsTo::Targets targets = pointsTo_.of(pointer);
        const Space space =
            pointer.type->isPointer() ? pointer.type->element->space : Space::Global;
        const bool isSure = !targets.isOpen && targets.objects.size() == 1 && arrivals.fills({});
        for (unsigned i = 0; i < found.size() && space != Space::Private && space != Space::Local;
             ++i) {
            const Variable* parameter = kernel.parameters.at(i);
            if (step_.buffers.contains(i) &&
                (targets.objects.contains(parameter) ||
                 (targets.isOpen && parameter->type->kind == pointer.type->kind)))
                add(i, {0, sizeOf(i)}, kind, isSure ? Extent::Somewhere : Extent::Perhaps);
        }
    }

    void note(const IdSum& address, std::uint64_t size, AccessKind kind, const Arrivals& arrivals)
    {
        const std::int64_t room = sizeOf(*address.parameter);
        Extent extent = arrivals.fills(address) ? Extent::Whole : Extent::Perhaps;
        const Interval starts = arrivals.rangeOf(address);
        Box box{0, room};
        if (starts.isWithin(Interval::between(-room, 2 * Integer{room})))
            box = arrivals.boxOf(address, size);
        else
            extent = Extent::Perhaps;
        // What lies outside is the bounds check's to report.
        if (box.first < 0 || box.end() > room) {
            extent = box.steps.empty() ? extent : Extent::Perhaps;
            const std::int64_t first = std::max<std::int64_t>(box.first, 0);
            box = {first, std::min(box.end(), room) - first};
        }
        add(*address.parameter, box, kind, extent);
    }

    const Function& kernel;
    /// The value that each expression had when it was last met, by `Node::id`.
    std::vector<MaybeSum> last;
    protocol::Footprints found;
    std::uint64_t steps = 0;
    unsigned depth = 0;

private:
    std::int64_t sizeOf(unsigned parameter) const
    {
        return static_cast<std::int64_t>(step_.arguments[parameter].value_or(0));
    }

    void add(unsigned parameter, const Box& box, AccessKind kind, Extent extent)
    {
        const Footprint footprint{box, writes(kind), extent};
        if (box.run > 0 && std::ranges::count(found[parameter], footprint) == 0)
            found[parameter].push_back(footprint);
    }

    const protocol::StepFacts& step_;
    PointsTo pointsTo_;
};

/// One call of one function.
class Walk {
public:
    Walk(Gathering& gathering, const Function& function, Reached entry)
        : gathering_(gathering), function_(function), state_(std::move(entry)), atLabel_(state_),
          atCase_(state_)
    {
        state_.values.resize(function.variableCount);
        state_.arrivals.isExact = state_.arrivals.isExact && !has(*function.body, {Kind::Label});
        atLabel_ = state_;
        forgetAssigned(*function.body, atLabel_);
    }

    MaybeSum run()
    {
        if (++gathering_.depth > 32)
            throw TooManySteps();
        execute(*function_.body);
        --gathering_.depth;
        const MaybeSum value = returned_.value_or(std::nullopt);
        return value && atLabel_.arrivals.knowsCountersOf(*value) ? value : std::nullopt;
    }

private:
    static void forgetAssigned(const Node& root, Reached& state)
    {
        forEachNode(root, [&](const Node& node) {
            if (const Variable* variable = node.isWrite() ? registerOf(node.child(0)) : nullptr)
                state.values.at(variable->index).reset();
        });
    }

    void execute(const Node& node)
    {
        if (node.type != nullptr) {
            evaluate(node);
        } else if (node.kind == Kind::If) {
            either(node, node.child(0), [&](bool holds) {
                if (holds || node.children.size() > 2)
                    execute(node.child(holds ? 1 : 2));
            });
        } else if (node.isLoop() || node.kind == Kind::Switch) {
            executeRepeated(node);
        } else if (node.kind == Kind::Declarator || node.kind == Kind::Return) {
            deliver(node);
        } else if (node.kind == Kind::Break || node.kind == Kind::Continue ||
                   node.kind == Kind::Goto) {
            state_.arrivals.isReached = false;
        } else {
            if (node.kind == Kind::Label || node.kind == Kind::Case)
                state_ = node.kind == Kind::Label ? atLabel_ : atCase_;
            for (const Node* child : node.children)
                execute(*child);
        }
    }

    void deliver(const Node& node)
    {
        const MaybeSum value = node.children.empty() ? std::nullopt : evaluate(node.child(0));
        if (node.kind == Kind::Declarator)
            state_.values.at(node.variable->index) = value;
        else if (std::exchange(state_.arrivals.isReached, false))
            returned_ = returned_.value_or(value) == value ? value : std::nullopt;
    }

    /// Takes both ways. With no jump in `whole`, all that came to it leave it.
    void either(const Node& whole, const Node& condition, const std::function<void(bool)>& take)
    {
        const Arrivals before = state_.arrivals;
        Reached otherwise = branch(condition);
        take(true);
        const Reached first = std::exchange(state_, std::move(otherwise));
        take(false);
        state_.add(first);
        if (!has(whole,
                 {Kind::Return, Kind::Break, Kind::Continue, Kind::Goto, Kind::Label, Kind::Case}))
            state_.arrivals = before;
    }

    /// Goes on where `condition` holds, and returns the state where it does not.
    Reached branch(const Node& condition)
    {
        const Node& node = withoutParens(condition);
        if (node.is(Kind::Unary, "!"))
            return std::exchange(state_, branch(node.child(0)));
        if (node.isLogical()) {
            const bool needsBoth = node.op == "&&";
            Reached decided = branch(node.child(0));
            if (!needsBoth)
                std::swap(decided, state_);
            Reached otherwise = branch(node.child(1));
            (needsBoth ? otherwise : state_).add(decided);
            return otherwise;
        }
        MaybeSum lead = evaluate(node);
        if (node.isComparison())
            lead = plus(gathering_.last[node.child(0).id], gathering_.last[node.child(1).id], -1);
        const std::string op = node.isComparison() ? node.op : "!=";
        Reached otherwise = state_;
        const bool holdsIfEqual = op != "!=" && op.size() == 2;
        keep(state_.arrivals, lead, op[0] == '<' || op == "!=", holdsIfEqual,
             op[0] == '>' || op == "!=");
        keep(otherwise.arrivals, lead, op[0] == '>' || op == "==", !holdsIfEqual,
             op[0] == '<' || op == "==");
        return otherwise;
    }

    /// Those for which `lead` is below 0, at it or above it, as wanted.
    static void keep(Arrivals& arrivals, const MaybeSum& lead, bool below, bool at, bool above)
    {
        Arrivals others = arrivals;
        const IdSum gap{at ? 0 : 1};
        if (below || !above)
            arrivals.keepUpToZero(plus(gap, lead));
        if (above || !below)
            (below ? others : arrivals).keepUpToZero(plus(gap, lead, -1));
        if (below && above)
            arrivals.add(others);
    }

    /// Gives the counter of `for (...; k < end; k += step)` its values. False for any other loop.
    bool count(const Node& loop, const Reached& before)
    {
        const Node& test = withoutParens(loop.child(1));
        const Node& step = withoutParens(loop.child(2));
        const Variable* counter = step.isWrite() ? registerOf(step.child(0)) : nullptr;
        const auto changesIt = [&](const Node& node) {
            return node.isWrite() && registerOf(node.child(0)) == counter;
        };
        if (counter == nullptr || (step.op != "+=" && step.op != "x++" && step.op != "++x") ||
            !(test.is(Kind::Binary, "<") || test.is(Kind::Binary, "<=")) ||
            variableOf(asWritten(test.child(0))) != counter || anyNode(test, &Node::isWrite) ||
            anyNode(loop.child(3), changesIt) || !counter->type->isScalarInteger())
            return false;
        const MaybeSum& start = before.values.at(counter->index);
        const MaybeSum span = plus(evaluate(test.child(1)), start, -1);
        state_.arrivals.isExact = false;
        const MaybeSum stride = step.op == "+=" ? evaluate(step.child(1)) : IdSum{1};
        if (!span || !stride || !stride->isConstant() || stride->constant <= 0 ||
            before.arrivals.rangeOf(*start).low < Interval::of(*test.child(0).type).low)
            return false;
        const Interval spans = state_.arrivals.rangeOf(*span);
        const Integer last = spans.high - (test.op == "<" ? 1 : 0);
        const IdSum turn = state_.arrivals.addCounter(last < 0 ? 0 : last / stride->constant + 1);
        state_.values.at(counter->index) = plus(start, turn, stride->constant);
        state_.arrivals.isExact = before.arrivals.isExact && spans.isSingle() &&
                                  !has(loop.child(3), {Kind::Break, Kind::Return});
        return true;
    }

    /// A loop or a `switch`. What it assigns may be anything, in it and after it.
    void executeRepeated(const Node& node)
    {
        if (node.kind == Kind::For)
            execute(node.child(0));
        const Reached before = state_;
        for (const Node* part : node.children)
            if (node.kind != Kind::For || part != node.children[0])
                forgetAssigned(*part, state_);
        Reached after = state_;
        after.arrivals.isExact = after.arrivals.isExact && !has(node, {Kind::Return}) &&
                                 (node.isLoop() || !has(node, {Kind::Continue}));
        if (node.kind == Kind::For && count(node, before)) {
            execute(node.child(3));
        } else {
            Reached head = after;
            head.arrivals.isExact = false;
            const Reached outerCase = std::exchange(atCase_, node.isLoop() ? atCase_ : head);
            for (std::size_t i = node.kind == Kind::For ? 1 : 0; i < node.children.size(); ++i) {
                state_ = head;
                execute(node.child(i));
            }
            atCase_ = outerCase;
        }
        state_ = has(node, {Kind::Label}) ? atLabel_ : after;
    }

    MaybeSum evaluate(const Node& node)
    {
        if (++gathering_.steps > 500'000)
            throw TooManySteps();
        MaybeSum value;
        if (node.integer)
            value = IdSum{*node.integer};
        else if (state_.arrivals.isReached)
            value = compute(node);
        return gathering_.last[node.id] = fitted(value, *node.type);
    }

    /// Nothing if it may have wrapped.
    MaybeSum fitted(const MaybeSum& value, const ExpressionType& type) const
    {
        if (!value || type.isPointer() != value->parameter.has_value())
            return std::nullopt;
        const IdSum sum = state_.arrivals.simplified(*value);
        return type.isPointer() || (type.isScalarInteger() && !type.isBool &&
                                    state_.arrivals.rangeOf(sum).isWithin(Interval::of(type)))
                   ? MaybeSum(sum)
                   : std::nullopt;
    }

    MaybeSum compute(const Node& node)
    {
        if ((node.kind == Kind::Conditional || node.isLogical()) && node.child(0).type->lanes == 1)
            return choose(node);
        const Arrivals before = state_.arrivals;
        // Such operands may be left out.
        if (node.builtin.maySkipOperands || node.kind == Kind::OtherExpression)
            state_.arrivals.isExact = false;
        std::vector<MaybeSum> operands;
        for (const Node* child : node.children) {
            execute(*child);
            operands.push_back(gathering_.last[child->id]);
        }
        state_.arrivals = before;
        noteAccesses(node);
        switch (node.kind) {
        case Kind::Paren:
        case Kind::Cast:
            return operands[0];
        case Kind::Load:
            return registerOf(node.child(0)) != nullptr && variableOf(node) != nullptr
                       ? state_.values.at(variableOf(node)->index)
                       : std::nullopt;
        case Kind::AddressOf:
        case Kind::Decay:
            return addressOf(pathTo(node.child(0)));
        case Kind::Unary:
            return node.op == "-" ? plus(IdSum(), operands[0], -1) : std::nullopt;
        case Kind::Binary:
            return arithmetic(node.op, operands[0], operands[1], *node.type);
        case Kind::Assign:
        case Kind::Increment:
            return write(node, node.kind == Kind::Assign ? operands[1] : IdSum{1});
        default:
            return node.kind == Kind::Call ? call(node, std::move(operands)) : std::nullopt;
        }
    }

    MaybeSum choose(const Node& node)
    {
        std::optional<MaybeSum> chosen;
        either(node, node.isLogical() ? node : node.child(0), [&](bool holds) {
            const MaybeSum value =
                node.isLogical() ? IdSum{holds ? 1 : 0} : evaluate(node.child(holds ? 1 : 2));
            if (state_.arrivals.isReached)
                chosen = chosen.value_or(value) == value ? value : std::nullopt;
        });
        return chosen.value_or(std::nullopt);
    }

    static MaybeSum arithmetic(std::string_view op, MaybeSum a, MaybeSum b,
                               const ExpressionType& type)
    {
        if (!a || !b || op == ",")
            return op == "," ? b : std::nullopt;
        if ((op == "+" && b->parameter) || (op == "*" && a->isConstant()))
            std::swap(a, b);
        const Integer unit = type.isPointer() ? type.element->size : 1;
        if (op == "+" || op == "-")
            return plus(a, b, op == "+" ? unit : -unit);
        if (!b->isConstant() || !type.isScalarInteger())
            return std::nullopt;
        if (op == "*" || (op == "<<" && b->constant >= 0 && b->constant < 31))
            return plus(IdSum(), a, op == "*" ? b->constant : Integer{1} << b->constant);
        const auto result =
            a->isConstant() ? apply(op, Interval::only(a->constant), Interval::only(b->constant),
                                    static_cast<unsigned>(type.size) * 8)
                            : std::nullopt;
        return result && result->isSingle() ? MaybeSum(IdSum{result->low}) : std::nullopt;
    }

    MaybeSum write(const Node& node, const MaybeSum& right)
    {
        const Variable* variable = registerOf(node.child(0));
        if (variable == nullptr)
            return std::nullopt;
        MaybeSum& slot = state_.values.at(variable->index);
        const MaybeSum old = slot;
        const std::string op = node.kind == Kind::Increment ? node.op.substr(1, 1)
                                                            : node.op.substr(0, node.op.size() - 1);
        slot = fitted(op.empty() ? right : arithmetic(op, old, right, *node.type), *variable->type);
        return node.op.starts_with('x') ? old : slot;
    }

    MaybeSum call(const Node& node, std::vector<MaybeSum> operands)
    {
        if (node.callee != nullptr)
            return Walk(gathering_, *node.callee, {state_.arrivals, std::move(operands)}).run();
        const Operation operation = node.builtin.operation;
        if (node.calls(Role::WorkItem) && operands.size() == 1 && operands[0] &&
            operands[0]->isConstant() && operands[0]->constant < 3)
            return state_.arrivals.workItemValue(operation,
                                                 static_cast<std::size_t>(operands[0]->constant));
        if (!node.calls(Role::Plain) || operands.size() < 2)
            return std::nullopt;
        if (operation == Operation::Min || operation == Operation::Max)
            return arithmetic(operation == Operation::Min ? "min" : "max", operands[0], operands[1],
                              *node.type);
        const MaybeSum product = arithmetic("*", operands[0], operands[1], *node.type);
        if (operation == Operation::Mad24)
            return plus(product, operands.back());
        return operation == Operation::Mul24 ? product : std::nullopt;
    }

    MaybeSum addressOf(const Access& path) const
    {
        MaybeSum address = path.pointer != nullptr ? gathering_.last[path.pointer->id] : MaybeSum();
        for (const Access::Index& index : path.indices)
            address = index.stride == 0
                          ? std::nullopt
                          : plus(address, gathering_.last[index.value->id], index.stride);
        return plus(address, IdSum{path.offset});
    }

    void noteAccesses(const Node& node)
    {
        if (node.calls(Role::Image))
            gathering_.noteUnknown(node, state_.arrivals);
        for (const Access& access : accessesOf(node)) {
            const MaybeSum address = addressOf(access);
            if (address && access.count == nullptr)
                for (const auto& [offset, size] : partsOf(access))
                    gathering_.note(
                        state_.arrivals.simplified(plus(address, IdSum{offset}).value_or(*address)),
                        size, access.kind, state_.arrivals);
            else if (access.pointer != nullptr)
                gathering_.noteUnknown(*access.pointer, access.kind, state_.arrivals);
        }
    }

    Gathering& gathering_;
    const Function& function_;
    Reached state_;
    Reached atLabel_;
    Reached atCase_;
    std::optional<MaybeSum> returned_;
};

} // namespace

std::vector<std::pair<std::uint64_t, std::uint64_t>> partsOf(const Access& access)
{
    std::vector<std::pair<std::uint64_t, std::uint64_t>> parts;
    if (access.node->kind != Kind::Call)
        for (const unsigned lane : lanesChosenBy(*access.target)) {
            const std::uint64_t size = infoOf(access.target->type->scalar).size;
            parts.emplace_back(lane * size, size);
        }
    if (parts.empty())
        parts.emplace_back(0, access.size);
    return parts;
}

protocol::Footprints footprintsOf(const Program& program, const protocol::StepFacts& step)
{
    Gathering gathering(program, step);
    Reached entry{Arrivals(step.range)};
    for (unsigned i = 0; i < step.arguments.size(); ++i) {
        const ExpressionType& type = *gathering.kernel.parameters.at(i)->type;
        MaybeSum& value = entry.values.emplace_back();
        if (const auto bits = step.arguments[i]; step.buffers.contains(i) && type.isPointer())
            value = IdSum{.parameter = i};
        else if (bits && type.isScalarInteger())
            value = IdSum{type.isSigned() ? Integer{static_cast<std::int64_t>(*bits)} : *bits};
    }
    try {
        Walk(gathering, gathering.kernel, entry).run();
    } catch (const TooManySteps&) {
        entry.arrivals.isExact = false;
        for (const Function* function : reachableFrom({&gathering.kernel}))
            forEachNode(*function->body,
                        [&](const Node& node) { gathering.noteUnknown(node, entry.arrivals); });
    }
    return std::move(gathering.found);
}

} // namespace clyde::frontend
