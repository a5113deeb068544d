// Makes one work-item record each statement that it comes to, and each value that it assigns.
//
// A variable that no pointer can reach is recorded by name. All else is recorded by address, which
// the host looks up among the objects whose places have been recorded; so a store through a
// pointer shows in the variable that it lands in.

#include "checks/look/asked.h"
#include "checks/look/element_watch.h"
#include "checks/look/look_state.h"
#include "checks/trace/trace_table.h"
#include "embedded/atomicResultsSource.h"
#include "embedded/traceSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::atomicResultsSource);

using Kind = Node::Kind;
using Point = TracePoint::Kind;
using TypeKind = ExpressionType::Kind;

bool isRecordable(const ExpressionType& type)
{
    return type.size > 0 && (type.kind == TypeKind::Number || type.isPointer() ||
                             type.kind == TypeKind::Struct || type.kind == TypeKind::Array);
}

TracedType tracedType(const ExpressionType& type)
{
    const ExpressionType& shown = type.isPointer() ? *type.element : type;
    Type layout =
        shown.kind == TypeKind::Number ? Type::of(shown.scalar, shown.lanes) : shown.layout;
    layout.size = shown.size;
    return {layout, type.isPointer(), codeOf(shown.space)};
}

/// NVIDIA has another address for a private variable when its pointer is generic.
std::string asWord(const std::string& pointer, Space space)
{
    return fmt::format("(ulong){}({})",
                       space == Space::Private ? "(__private const volatile void*)" : "", pointer);
}

/// The snippet for what an atomic leaves in memory; empty if that is not known.
std::string_view formulaOf(Operation atomic)
{
    static const std::map<Operation, std::string_view> formulas{
        {Operation::Add, "AFTER_ADD"},
        {Operation::Subtract, "AFTER_SUBTRACT"},
        {Operation::Increment, "AFTER_INCREMENT"},
        {Operation::Decrement, "AFTER_DECREMENT"},
        {Operation::And, "AFTER_AND"},
        {Operation::Or, "AFTER_OR"},
        {Operation::Xor, "AFTER_XOR"},
        {Operation::Min, "AFTER_MIN"},
        {Operation::Max, "AFTER_MAX"},
        {Operation::Exchange, "AFTER_EXCHANGE"},
        {Operation::CompareExchange, "AFTER_COMPARE_EXCHANGE"},
        {Operation::TryExchange, "AFTER_TRY_EXCHANGE"}};
    return formulas.contains(atomic) ? formulas.at(atomic) : "";
}

/// Adds a point, and returns an expression that records one event of it. `value` must be an lvalue
/// if it is a struct or an array.
std::string addEvent(Rewriting& rewriting, TraceTable& table, TracePoint point, const Node& user,
                     std::vector<std::string> words, const ExpressionType* type = nullptr,
                     const std::string& value = "")
{
    const std::string record = rewriting.edits.declare(user, "__global ulong* {}");
    std::uint64_t bytes = 0;
    if (type != nullptr && type->isPointer())
        words.push_back(asWord(value, type->element->space));
    else if (type != nullptr && type->kind == TypeKind::Number)
        std::ranges::copy(wordsOf({Recorded::number("", *type, value)}), std::back_inserter(words));
    else if (type != nullptr)
        bytes = std::min(type->size, trace_log::largestValue + 8);

    point.words = static_cast<std::uint32_t>(words.size() + (bytes + 7) / 8);
    point.slot = table.firstEvent;
    table.firstEvent += trace_log::Slot::Size + point.words;
    std::string text =
        fmt::format("(__CLYDE_UNLIKELY(__clyde_look->is_traced && __CLYDE_IS_ON) ? ({} = "
                    "__clyde_event(__clyde_look, {}, {}, {}, {}), ",
                    record, table.points.size(), point.slot, point.words,
                    point.kind == Point::Statement || point.kind == Point::Entry ? 1 : 0);
    for (std::size_t i = 0; i < words.size(); ++i)
        text += fmt::format("{}[{}] = {}, ", record, i, words[i]);
    if (bytes > 0)
        text +=
            fmt::format("__clyde_copy_bytes({} + {}, (__private const volatile void*)&{}, {}), ",
                        record, words.size(), value, bytes);
    table.points.push_back(std::move(point));
    return text + "0) : 0)";
}

class TracePass {
public:
    TracePass(Rewriting& rewriting, TraceTable& table, const Function& function)
        : rewriting_(rewriting), edits_(rewriting.edits), table_(table), function_(function)
    {
    }

    void run()
    {
        enter();
        forEachNode(*function_.body, [this](const Node& node) {
            if (isStatement(node))
                arriveAt(node);
            if (node.kind == Kind::Declarator)
                declare(node);
            else if (node.isWrite())
                assign(node);
            else if (node.isBuiltinCall())
                followBuiltin(node);
            // The second barrier keeps the others from going on before the copy is made.
            if (showsLocalMemory() && isBarrier(node))
                edits_.wrap(node, "(",
                            ", __CLYDE_IS_ON ? __clyde_copy_shared(__clyde_look) : (void)0, "
                            "barrier(CLK_LOCAL_MEM_FENCE))");
        });
    }

private:
    bool showsLocalMemory() const
    {
        return rewriting_.request.isFor<protocol::purpose::Trace>()->showsLocalMemory;
    }

    /// The statement that has the object of the last point copied after each barrier.
    std::string share(const std::string& address, std::uint64_t size)
    {
        if (!showsLocalMemory() || shared_ == trace_log::mostShared || size == 0)
            return "";
        TracePoint point{.kind = Point::Snapshot,
                         .function = function_.index,
                         .variable = static_cast<unsigned>(table_.points.size() - 1)};
        size = std::min(size, trace_log::largestShared);
        point.words = static_cast<std::uint32_t>((size + 7) / 8);
        point.slot = table_.firstEvent;
        table_.firstEvent += trace_log::Slot::Size;
        table_.points.push_back(point);
        return fmt::format("if (__clyde_path == 0) __clyde_share(__clyde_look, {}, {}, {}, {}); ",
                           shared_++, address, size, table_.points.size() - 1);
    }

    /// In bytes, in the step that gives it the fewest.
    std::uint64_t sizeOfArgument(const Variable& parameter) const
    {
        std::uint64_t size = UINT64_MAX;
        for (const protocol::StepFacts& step : rewriting_.request.steps)
            if (step.kernel == function_.name)
                size = std::min(size, step.arguments.at(parameter.index).value_or(0));
        return size == UINT64_MAX ? 0 : size;
    }

    TracePoint pointAt(Point kind, Offset offset) const
    {
        return {kind, rewriting_.map.locate(offset), offset, function_.index};
    }

    std::string step(const Node& user, Offset offset)
    {
        return addEvent(rewriting_, table_, pointAt(Point::Statement, offset), user,
                        {"__clyde_path"});
    }

    void addVariable(const Variable& variable, Offset begin, Offset end)
    {
        std::vector<TracedVariable>& all = table_.variables;
        numbers_[&variable] = static_cast<unsigned>(all.size());
        all.push_back({variable.name, tracedType(*variable.type), begin, end,
                       variable.type->space == Space::Private});
    }

    TracePoint pointFor(Point kind, const Variable& variable) const
    {
        return {.kind = kind,
                .function = function_.index,
                .variable = numbers_.at(&variable),
                .type = tracedType(*variable.type)};
    }

    std::string set(const Variable& variable, const Node& user, const std::string& value)
    {
        return addEvent(rewriting_, table_, pointFor(Point::Set, variable), user, {},
                        value.empty() ? nullptr : variable.type, value);
    }

    std::vector<std::string> addressesOf(const std::string& pointer, Space space) const
    {
        std::vector words{asWord(pointer, space)};
        if (rewriting_.program.hasGenericPointers && space != Space::Constant)
            words.push_back(fmt::format("(ulong)__CLYDE_TO_GENERIC({})", pointer));
        return words;
    }

    /// Statements that record the variable's place if it has one, and its value.
    std::string introduce(const Variable& variable, const Node& user, bool hasValue)
    {
        std::string text;
        if (!variable.isRegister) {
            TracePoint place = pointFor(Point::Place, variable);
            place.type.space = codeOf(variable.type->space);
            place.type.type.size = variable.type->size;
            text = addEvent(rewriting_, table_, place, user,
                            addressesOf("&" + variable.name, variable.type->space)) +
                   "; ";
            if (variable.type->space == Space::Local)
                text += share("&" + variable.name, variable.type->size);
        }
        return variable.type->space != Space::Private
                   ? text
                   : text + set(variable, user, hasValue ? variable.name : "") + "; ";
    }

    void enter()
    {
        if (function_.body->children.empty())
            return;
        // Temporaries must come before the text that uses them, which goes to the very front.
        const Node& first = function_.body->child(0);
        std::string text = addEvent(rewriting_, table_, pointAt(Point::Entry, function_.nameOffset),
                                    first, {"__clyde_path"}) +
                           "; ";
        const bool isLaunched =
            std::ranges::find(rewriting_.launched(), &function_) != rewriting_.launched().end();
        for (const Variable* parameter : function_.parameters) {
            if (!isRecordable(*parameter->type) || parameter->name.empty())
                continue;
            addVariable(*parameter, function_.nameOffset, function_.body->end);
            if (isLaunched && parameter->type->isPointer()) {
                TracePoint place = pointFor(Point::Place, *parameter);
                place.parameter = parameter->index;
                text += fmt::format(
                    "__clyde_path == 0 ? {} : 0; ",
                    addEvent(rewriting_, table_, place, first,
                             addressesOf(parameter->name, parameter->type->element->space)));
                if (parameter->type->element->space == Space::Local)
                    text += share(parameter->name, sizeOfArgument(*parameter));
            }
            text += introduce(*parameter, first, true);
        }
        forEachNode(*function_.body, [&](const Node& node) {
            const Variable* outer = node.variable;
            if (outer == nullptr || outer->function != nullptr || !isRecordable(*outer->type) ||
                numbers_.contains(outer))
                return;
            addVariable(*outer, 0, 0);
            text += introduce(*outer, first, false);
        });
        edits_.beforeStatement(first, text);
    }

    /// A loop's head is one step for each turn: its start or its increment, with the test after it.
    void arriveAt(const Node& statement)
    {
        const Node& node = statement.kind == Kind::Attributed ? statement.child(0) : statement;
        const Node* again =
            !node.isLoop()
                ? nullptr
                : (node.kind == Kind::For && node.child(2).kind != Kind::Empty ? &node.child(2)
                                                                               : conditionOf(node));
        const bool testStandsForIt = again != nullptr && again == conditionOf(node) &&
                                     (node.kind != Kind::For || node.child(0).kind == Kind::Empty);
        if (!testStandsForIt && node.kind != Kind::Do)
            atStatement(edits_, statement, step(statement, node.begin));
        if (again != nullptr)
            edits_.wrap(*again, fmt::format("({}, ", step(*again, again->begin)), ")");
    }

    void declare(const Node& declarator)
    {
        const Variable& variable = *declarator.variable;
        const Node& declaration = *declarator.parent;
        if (!isRecordable(*variable.type))
            return;
        const bool isInLoopHead = declaration.parent->kind == Kind::For;
        addVariable(variable, isInLoopHead ? declaration.parent->begin : declaration.begin,
                    declaration.parent->end);
        const bool hasValue = !declarator.children.empty();
        if (!isInLoopHead)
            edits_.wrap(declaration, "", " " + introduce(variable, declaration, hasValue));
        else if (hasValue && declarator.child(0).kind != Kind::InitList &&
                 variable.type->kind != TypeKind::Array)
            edits_.capture(declarator.child(0), [&](const std::string& value) {
                return set(variable, declarator, value);
            });
    }

    TracePoint storeOf(const Node& target, Space space, const ExpressionType& type) const
    {
        return {.kind = Point::Store,
                .function = function_.index,
                .variable = codeOf(space),
                .type = tracedType(type),
                .text = rewriting_.spelling(target)};
    }

    std::string store(const Node& node, const Node& target, Space space, const std::string& address,
                      const ExpressionType& type, const std::string& value)
    {
        return addEvent(rewriting_, table_, storeOf(target, space, type), node, {address}, &type,
                        value);
    }

    void assign(const Node& node)
    {
        const Node& target = node.child(0);
        const Access path = pathTo(target);
        const Variable* root = variableAround(path);
        if (!isRecordable(*node.type) || (path.pointer == nullptr && !numbers_.contains(root)))
            return;
        // One that is declared in a loop's head has no recorded place.
        if (root != nullptr &&
            (root->isRegister || (root->declarator != nullptr &&
                                  root->declarator->parent->parent->kind == Kind::For))) {
            edits_.capture(node, [&](const std::string&) { return set(*root, node, root->name); });
            return;
        }
        Access access = path;
        access.node = &node;
        hoistOperands(edits_, access);
        const Space space = spaceOf(path);
        std::string address =
            asWord(path.addressed != nullptr ? "&(" + edits_.stableText(*path.addressed) + ")"
                                             : edits_.hoist(*path.pointer, node),
                   space);
        if (!path.indices.empty() && path.indices.back().stride == 0)
            address += fmt::format(" + {} * {}", edits_.hoist(*path.indices.back().value, node),
                                   node.type->size);
        const std::string adjust = node.op == "x++" ? "+ 1" : (node.op == "x--" ? "- 1" : "");
        edits_.capture(node, [&](const std::string& old) {
            const std::string value =
                adjust.empty() ? old
                               : fmt::format("(({})({} {}))", node.type->spelling(), old, adjust);
            const std::vector<unsigned> lanes = lanesChosenBy(target);
            if (lanes.empty())
                return store(node, target, space, address, *node.type, value);
            ExpressionType lane = *node.type;
            lane.lanes = 1;
            lane.size = infoOf(lane.scalar).size;
            std::string text;
            for (std::size_t i = 0; i < lanes.size(); ++i)
                text += store(node, target, space,
                              fmt::format("{} + {}", address, lanes[i] * lane.size), lane,
                              lanes.size() == 1 ? value : fmt::format("{}.s{:x}", value, i)) +
                        ", ";
            return text + "0";
        });
    }

    void followBuiltin(const Node& call)
    {
        if (call.calls(Role::Image) && writes(call.builtin.access))
            return followImageWrite(call);
        for (const Access& access : accessesOf(call)) {
            if (!access.writes() || access.count != nullptr)
                continue;
            hoistOperands(edits_, access);
            const ExpressionType& pointee = *access.pointer->type->element;
            const std::string pointer = edits_.hoist(*access.pointer, call);
            const auto storeThrough = [&](const ExpressionType& type, const std::string& value) {
                return store(call, *access.pointer, pointee.space, asWord(pointer, pointee.space),
                             type, value);
            };
            if (call.calls(Role::VectorAccess))
                after(call, followVectorStore(access));
            else if (access.isResult || access.pointer != &call.child(0))
                edits_.capture(call, [&](const std::string&) {
                    return storeThrough(pointee, "(*" + pointer + ")");
                });
            else
                followAtomic(call, storeThrough);
        }
    }

    void after(const Node& call, const std::string& event)
    {
        edits_.wrap(call, "(", fmt::format(", (void){})", event));
    }

    std::string followVectorStore(const Access& access)
    {
        const Node& call = *access.node;
        const Space space = access.pointer->type->element->space;
        const ExpressionType& type = *call.child(0).type;
        const std::string address = addressOf(edits_, access);
        if (!call.builtin.isHalf)
            return store(call, call, space, address, type, edits_.hoist(call.child(0), call));
        // Read back, since the device does the rounding; as bits, since it may have no `half`.
        std::vector<std::string> words{address};
        for (unsigned lane = 0; lane < type.lanes; ++lane)
            words.push_back(fmt::format("(({}const ushort*){})[{} * {} + {}]", qualifierOf(space),
                                        edits_.hoist(*access.pointer, call),
                                        edits_.hoist(*access.indices[0].value, call),
                                        access.indices[0].stride / 2, lane));
        TracePoint point = storeOf(call, space, type);
        point.type.type = Type::of(Scalar::Half, type.lanes);
        return addEvent(rewriting_, table_, point, call, words);
    }

    /// Memory may hold another work-item's value by now, so what this one left is worked out.
    void followAtomic(
        const Node& call,
        const std::function<std::string(const ExpressionType&, const std::string&)>& storeThrough)
    {
        const auto operand = [&](std::size_t i) {
            return i < call.children.size() ? edits_.hoist(call.child(i), call) : "";
        };
        const Node& last = call.child(std::min<std::size_t>(call.children.size() - 1, 1));
        if (call.type->kind == TypeKind::Void && last.type->kind == TypeKind::Number)
            return after(call, storeThrough(*last.type, operand(1)));
        const std::string_view formula = formulaOf(call.builtin.operation);
        // A vendor's atomic sum of floats may round in a way of its own.
        if (formula.empty() ||
            (call.type->isReal() && call.builtin.operation != Operation::Exchange))
            return;
        const ExpressionType& type = call.type->isBool ? *call.child(2).type : *call.type;
        edits_.capture(call, [&](const std::string& old) {
            const std::string value = code(formula, old, operand(1), operand(2));
            return storeThrough(type, fmt::format("(({})({}))", type.spelling(), value));
        });
    }

    void followImageWrite(const Node& call)
    {
        const Node& colour = *call.children.back();
        TracePoint point = storeOf(call.child(0), Space::Global, *colour.type);
        point.text += "[" + rewriting_.spelling(call.child(1)) + "]";
        // Hoisted together, to keep their order.
        edits_.hoist(call.child(1), call);
        after(call, addEvent(rewriting_, table_, point, call, {"0"}, colour.type,
                             edits_.hoist(colour, call)));
    }

    Rewriting& rewriting_;
    Edits& edits_;
    TraceTable& table_;
    const Function& function_;
    std::map<const Variable*, unsigned> numbers_;
    std::uint64_t shared_ = 0;
};

/// Work-items that wait for each other must all run the same copy.
void spareOtherItems(Rewriting& rewriting, const Function& kernel)
{
    const auto hasParty = [](const Node& node) { return node.builtin.party != Party::Item; };
    const bool waits = !nodesAround(reachableFrom({&kernel}), hasParty).empty();
    if (rewriting.request.watchesLoops || rewriting.isCalled(kernel) ||
        (waits && rewriting.request.target.driver.dislikesConditionalBarriers))
        return;
    encloseBody(
        rewriting.edits, kernel,
        waits ? "__CLYDE_TRACED_OR_NOT(__clyde_is_traced_group(__clyde_look), __clyde_was_traced) "
              : "__CLYDE_TRACED_OR_NOT(__clyde_was_traced, 1) ");
}

} // namespace

template <>
void instrument<Pass::Trace>(Rewriting& rewriting)
{
    if (rewriting.request.isFor<protocol::purpose::Trace>() == nullptr)
        return;
    const auto table = std::make_shared<TraceTable>();
    for (const Function* function : reachableFrom(rewriting.launched()))
        TracePass(rewriting, *table, *function).run();
    watchElement(rewriting, [&](const Node& node, const Function& function) {
        return addEvent(rewriting, *table,
                        {Point::Touch, rewriting.map.locate(node.begin), 0, function.index}, node,
                        {});
    });
    addLookState(rewriting, "", [&](const Function& kernel) {
        const std::string start =
            rewriting.request.watchesLoops ? "__clyde_begin_watched_trace(__clyde_look); " : "";
        return KernelFrame{.atStart = "__clyde_begin_trace(__clyde_look); " + start +
                                      offerParameters(kernel),
                           .atEnd = "__clyde_end_trace(__clyde_look)"};
    });

    for (const Function* kernel : rewriting.launched())
        spareOtherItems(rewriting, *kernel);

    rewriting.ignoresStop = "__clyde_look->ignores_stop";
    rewriting.onFailure = [&rewriting, table](const Site& site, const Node& user) {
        return addEvent(rewriting, *table, {Point::Failure, site.where, 0, site.function}, user,
                        {}) +
               (traitsOf(site.kind).seen == Seen::InEndlessLoop
                    ? ", __clyde_end_at_hang(__clyde_look)"
                    : "");
    };
    rewriting.afterLastPass = [&rewriting, table] {
        rewriting.defineOnDevice("EVENTS_START", table->firstEvent);
        rewriting.defineOnDevice("MAY_BRANCH_EARLY",
                                 rewriting.request.target.driver.dislikesConditionalBarriers ? 0
                                                                                             : 1);
        rewriting.defineOnDevice("MOST_STEPS", trace_log::mostStatements);
        rewriting.defineOnDevice("EVENT_WORDS", trace_log::eventWords);
        rewriting.addDeviceCode(
            withLayouts<Ask, trace_log::Head, trace_log::Slot>(embedded::traceSource));
        rewriting.result().table.ofPasses[Pass::Trace] = packed(*table);
        rewriting.result().resultsTellLength = !table->points.empty();
    };
}

} // namespace clyde::frontend
