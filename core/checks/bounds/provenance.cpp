#include "checks/bounds/provenance.h"

#include "embedded/boundsSource.h"
#include "embedded/escapesSource.h"
#include "frontend/syntax/access.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Hidden = protocol::HiddenArgument::Kind;

constexpr std::string_view boundsDeclaration = "__clyde_bounds {} = {0, 0, 1}";

std::string shadowOf(const Variable& variable)
{
    return fmt::format("__clyde_bounds{}", variable.index);
}

/// The pointer variable that `lvalue` names, if it has a shadow.
const Variable* shadowed(const Node& lvalue)
{
    const Variable* variable = variableOf(lvalue);
    return variable != nullptr && variable->isRegister ? variable : nullptr;
}

bool isPointer(const Node& node)
{
    return node.type != nullptr && node.type->isPointer();
}

bool isNull(const Node& cast)
{
    const Node& operand = withoutParens(cast.child(0));
    // NULL is a macro of the vendor's, and so has no parts.
    return operand.integer == 0 || (operand.kind == Kind::OtherExpression && isPointer(operand) &&
                                    operand.children.empty());
}

/// Whether the pointer that `node` gives has lost its bounds on the way.
bool comesFromMemory(const Node& node)
{
    if (!isPointer(node))
        return false;
    if (node.kind == Kind::Load || (node.isWrite() && node.op != "="))
        return shadowed(node.child(0)) == nullptr;
    // A member that is not loaded is one of a struct that a call returned.
    return node.kind == Kind::Member ||
           (node.kind == Kind::Cast && !isPointer(node.child(0)) && !isNull(node));
}

bool passesThroughBlock(const Function& function)
{
    const auto holdsPointer = [](const Variable* variable) { return variable->type->isPointer(); };
    return function.enclosing != nullptr &&
           (function.returnType->isPointer() ||
            std::ranges::any_of(function.parameters, holdsPointer));
}

/// Clang copies a struct that is passed by name only at the call itself, so hoisting it could
/// change what the callee gets.
bool keepsItsTurnByHoisting(const Node& argument)
{
    if (argument.type->kind != ExpressionType::Kind::Struct)
        return isPointer(argument) || argument.type->kind == ExpressionType::Kind::Number;
    const auto mayChange = [&](const Node& part) {
        return part.isWrite() || part.kind == Kind::Call ||
               (part.kind == Kind::Load && &part != &argument &&
                registerOf(part.child(0)) == nullptr);
    };
    return argument.type->isAssignable &&
           (argument.kind != Kind::Load || anyNode(argument, mayChange));
}

std::string remember(const std::string& pointer, const std::string& bounds,
                     const ExpressionType& type)
{
    return fmt::format("__clyde_remember(__clyde_table, (ulong){}, {}, {})", pointer, bounds,
                       static_cast<int>(type.element->space));
}

std::string recall(const std::string& pointer, const ExpressionType& type)
{
    return fmt::format("__clyde_recall(__clyde_table, (ulong){}, {})", pointer,
                       static_cast<int>(type.element->space));
}

std::uint64_t elementSizeOf(const ExpressionType& type)
{
    return std::max<std::uint64_t>(type.element != nullptr ? type.element->size : type.size, 1);
}

} // namespace

Provenance::Provenance(Rewriting& rewriting) : rewriting_(rewriting), edits_(rewriting.edits)
{
    const Program& program = rewriting.program;
    needsTable_ = std::ranges::any_of(program.nodes, comesFromMemory) ||
                  std::ranges::any_of(program.functions, passesThroughBlock);
    for (const Function& function : program.functions)
        prepareFunction(function);
    for (const Function& function : program.functions)
        forEachNode(*function.body, [&](const Node& node) { follow(node, function); });
}

unsigned Provenance::addObject(MemoryObject object)
{
    objects_.push_back(std::move(object));
    return static_cast<unsigned>(objects_.size() - 1);
}

MemoryObjects Provenance::finish()
{
    rewriting_.defineOnDevice("NARROWS", narrows_ ? 1 : 0);
    rewriting_.addDeviceCode(embedded::boundsSource);
    if (!needsTable_)
        return objects_;
    const unsigned spares = narrows_ ? 8 : 0;
    rewriting_.defineOnDevice("SPARE_ESCAPES", spares);
    rewriting_.defineOnDevice("ESCAPES", 2 * objects_.size() + spares);
    rewriting_.defineOnDevice("GENERIC", static_cast<unsigned>(Space::Generic));
    rewriting_.defineOnDevice("FOREIGN_POINTERS", rewriting_.request.hasForeignPointers ? 1 : 0);
    rewriting_.addDeviceCode(embedded::escapesSource);
    rewriting_.forEachCheckedNode([this](const Node& node, const Function&) {
        if (rewriting_.request.hasForeignPointers && comesFromMemory(node))
            rewriting_.leaveUnchecked(
                node, "the bounds of this pointer, if it leads to other shared virtual memory");
    });
    return objects_;
}

/// A block has no hidden parameters, so its pointers come and go through the table.
void Provenance::prepareBlock(const Function& block)
{
    for (const Variable* parameter : block.parameters)
        if (parameter->type->isPointer() && parameter->isRegister && !parameter->name.empty())
            edits_.beforeStatement(*block.body,
                                   fmt::format("__clyde_bounds {} = {}; ", shadowOf(*parameter),
                                               recall(parameter->name, *parameter->type)));
}

void Provenance::followBlockLiteral(const Node& literal)
{
    for (const Variable* copy : literal.block->captures)
        if (needsTable_ && copy->type->isPointer() && copy->original->isRegister)
            edits_.beforeStatement(*literal.parent->parent,
                                   remember(copy->name, shadowOf(*copy->original), *copy->type) +
                                       "; ");
}

Provenance::Bounds Provenance::ofBlockCall(const Node& call)
{
    for (const Node* argument : call.children)
        if (isPointer(*argument))
            escape(*argument);
    return isPointer(call) ? recalled(call) : Bounds();
}

void Provenance::prepareFunction(const Function& function)
{
    if (function.enclosing != nullptr)
        return prepareBlock(function);
    // A kernel's parameters cannot be private pointers, so a kernel has a table of its own.
    std::string start;
    if (needsTable_ && function.kernel)
        start = "__clyde_escape __clyde_entries[__CLYDE_ESCAPES] = {{{0}}}; "
                "__private __clyde_escape* __clyde_table = (__private "
                "__clyde_escape*)__clyde_entries; ";
    else if (needsTable_)
        rewriting_.addParameter(function, "__private __clyde_escape* __clyde_table");
    if (function.returnType->isPointer())
        rewriting_.addParameter(function, "__private __clyde_bounds* __clyde_returned");

    for (const Variable* parameter : function.parameters) {
        if (!parameter->type->isPointer())
            continue;
        const std::string shadow = shadowOf(*parameter);
        const unsigned i = parameter->index;
        if (!function.kernel) {
            rewriting_.addParameter(function, "__clyde_bounds " + shadow);
        } else {
            const unsigned object =
                addObject({parameter->name, elementSizeOf(*parameter->type), true});
            std::string offset = "0";
            std::string identity = std::to_string(object);
            const bool isInterior = std::ranges::any_of(rewriting_.buffersOf({parameter}),
                                                        &protocol::BufferFacts::isInterior);
            rewriting_.addParameter(function, "ulong " + shadow + "_size",
                                    {isInterior ? Hidden::WholeSizeOf : Hidden::SizeOf, i});
            if (rewriting_.isCalled(function) || isInterior) {
                offset = shadow + "_offset";
                rewriting_.addParameter(function, "ulong " + offset,
                                        {isInterior ? Hidden::OffsetOf : Hidden::Zero, i});
            }
            if (rewriting_.isCalled(function)) {
                identity = shadow + "_object";
                rewriting_.addParameter(function, "uint " + identity,
                                        {Hidden::ObjectOf, i, object});
            }
            start +=
                fmt::format("__clyde_bounds {0} = __clyde_span((ulong){1} - {2}, {0}_size, {3}); ",
                            shadow, parameter->name, offset, identity);
        }
        // Another work-item may hand us a pointer into a kernel's buffer.
        if (needsTable_ && (function.kernel || !parameter->isRegister))
            start += remember(parameter->name, shadow, *parameter->type) + "; ";
    }
    edits_.beforeStatement(*function.body, start);
}

void Provenance::follow(const Node& node, const Function& function)
{
    const bool hasPointer = !node.children.empty() && isPointer(node.child(0));
    if (node.callee != nullptr || (node.isWrite() && hasPointer))
        find(node);
    else if (node.kind == Kind::Declarator)
        followDeclarator(node);
    else if (node.block != nullptr)
        followBlockLiteral(node);
    else if (node.kind == Kind::Return && hasPointer && function.enclosing != nullptr)
        escape(node.child(0));
    else if (node.kind == Kind::Return && hasPointer && function.returnType->isPointer())
        copyAfter(node.child(0), "*__clyde_returned");
    else if (node.kind == Kind::InitList ||
             (node.kind == Kind::Cast && node.type->isInteger() && !node.type->isBool))
        for (const Node* child : node.children)
            if (isPointer(*child))
                escape(*child);
}

void Provenance::followDeclarator(const Node& declarator)
{
    const Variable& variable = *declarator.variable;
    if (needsTable_ && variable.type->space == Space::Local &&
        declarator.parent->parent->kind == Kind::Block)
        edits_.wrap(*declarator.parent, "",
                    fmt::format(" __clyde_remember(__clyde_table, (ulong)&{}, {}, {});",
                                variable.name, spanOf(variable), static_cast<int>(Space::Local)));
    if (!variable.type->isPointer())
        return;
    if (variable.isRegister)
        edits_.declareNamed(declarator, boundsDeclaration, shadowOf(variable));
    if (declarator.children.empty())
        return;
    const Node* value = &declarator.child(0);
    if (value->kind == Kind::InitList && !value->children.empty())
        value = &value->child(0);
    if (variable.isRegister)
        copyAfter(*value, shadowOf(variable));
    else
        escape(*value);
}

void Provenance::copyAfter(const Node& pointer, const std::string& destination)
{
    const std::string bounds = boundsOf(pointer);
    edits_.capture(pointer, [&](const std::string&) { return destination + " = " + bounds; });
}

void Provenance::escape(const Node& pointer)
{
    if (!needsTable_)
        return;
    const std::string bounds = boundsOf(pointer);
    edits_.capture(
        pointer, [&](const std::string& value) { return remember(value, bounds, *pointer.type); });
}

std::string Provenance::boundsOf(const Node& pointer)
{
    return find(pointer).text;
}

const Provenance::Bounds& Provenance::find(const Node& pointer)
{
    if (const auto found = bounds_.find(&pointer); found != bounds_.end())
        return found->second;
    Bounds bounds = work(pointer);
    return bounds_[&pointer] = std::move(bounds);
}

Provenance::Bounds Provenance::work(const Node& pointer)
{
    if (pointer.isWrite())
        return ofWrite(pointer);
    if (comesFromMemory(pointer))
        return recalled(pointer);
    switch (pointer.kind) {
    case Kind::Paren:
        return find(pointer.child(0));
    case Kind::Load:
        return {shadowOf(*shadowed(pointer.child(0)))};
    case Kind::Binary: {
        const bool isSecond = pointer.op == "," || !isPointer(pointer.child(0));
        const Bounds& bounds = find(pointer.child(isSecond ? 1 : 0));
        return {bounds.text, bounds.comesAfter || pointer.op == ","};
    }
    case Kind::Decay:
    case Kind::AddressOf:
        return ofAddress(pointer);
    case Kind::Cast:
        return ofCast(pointer);
    case Kind::Conditional:
        return ofChoice(pointer);
    case Kind::Call:
        return ofCall(pointer);
    default:
        return rewriting_.program.textOf(pointer) == "NULL" ? Bounds{"__clyde_span(0, 0, 0)"}
                                                            : unknown(pointer);
    }
}

Provenance::Bounds
Provenance::afterwards(const Node& pointer,
                       const std::function<std::string(const std::string&)>& bounds)
{
    const std::string name = edits_.declare(pointer, boundsDeclaration);
    edits_.capture(pointer, [&](const std::string& value) { return name + " = " + bounds(value); });
    return {name, true};
}

/// A pointer in a static initialiser is made by the compiler, and never passes through the table.
bool Provenance::mayBeStatic(const Node& pointer) const
{
    return rewriting_.program.staticPointerSpaces.contains(pointer.type->element->space);
}

Provenance::Bounds Provenance::recalled(const Node& pointer)
{
    if (mayBeStatic(pointer))
        return unknown(pointer);
    return afterwards(pointer,
                      [&](const std::string& value) { return recall(value, *pointer.type); });
}

Provenance::Bounds Provenance::unknown(const Node& pointer)
{
    rewriting_.leaveUnchecked(pointer,
                              fmt::format("accesses through `{}`, whose buffer is not known",
                                          rewriting_.spelling(pointer)));
    return {"__clyde_span(0, ULONG_MAX, 1)"};
}

std::string Provenance::spanOf(const Variable& variable)
{
    const auto [entry, isNew] = numbers_.try_emplace(&variable);
    const bool isArray = variable.type->kind == ExpressionType::Kind::Array;
    if (isNew)
        entry->second = addObject(
            {variable.name, isArray ? elementSizeOf(*variable.type) : variable.type->size});
    return fmt::format("__clyde_span((ulong)&{0}, sizeof({0}), {1})", variable.name, entry->second);
}

Provenance::Bounds Provenance::ofAddress(const Node& pointer)
{
    const Node* part = &withoutParens(pointer.child(0));
    const Node& whole = *part;
    while (part->op == "." || (part->kind == Kind::Subscript && !isPointer(part->child(0))))
        part = &withoutParens(part->child(0));

    Bounds outer;
    if (part->kind == Kind::Variable && part->type->size > 0)
        outer = {spanOf(*part->variable)};
    else if (part->op == "->" || part->kind == Kind::Dereference || part->kind == Kind::Subscript)
        outer = find(part->child(0));
    else if (part != &whole || whole.type->size == 0)
        return unknown(pointer);
    if (!outer.text.empty() && (pointer.kind != Kind::Decay || !narrowsBounds(pointer)))
        return outer;

    // An array in a struct, a string or a compound literal.
    narrows_ = narrows_ || !outer.text.empty();
    const unsigned object = addObject({rewriting_.spelling(whole), elementSizeOf(*pointer.type)});
    return afterwards(pointer, [&](const std::string& value) {
        const std::string size = whole.type->length > 0
                                     ? fmt::format("{} * sizeof(*{})", whole.type->length, value)
                                     : fmt::format("sizeof(*{})", value);
        return outer.text.empty()
                   ? fmt::format("__clyde_span((ulong){}, {}, {})", value, size, object)
                   : fmt::format("__clyde_narrow({}, (ulong){}, {}, {})", outer.text, value, size,
                                 object);
    });
}

Provenance::Bounds Provenance::ofCast(const Node& cast)
{
    const Node& operand = cast.child(0);
    if (!isPointer(operand) || isNull(cast))
        return {"__clyde_span(0, 0, 0)"};
    Bounds bounds = find(operand);
    if (operand.type->element->space == cast.type->element->space)
        return bounds;
    const std::string from = edits_.capture(operand);
    return afterwards(cast, [&](const std::string& to) {
        return fmt::format("__clyde_rebase({}, (ulong){}, (ulong){})", bounds.text, from, to);
    });
}

Provenance::Bounds Provenance::ofChoice(const Node& choice)
{
    const std::string name = edits_.declare(choice, boundsDeclaration);
    copyAfter(choice.child(1), name);
    copyAfter(choice.child(2), name);
    return {name, true};
}

Provenance::Bounds Provenance::ofWrite(const Node& write)
{
    const Variable* variable = shadowed(write.child(0));
    if (write.op == "=" && variable != nullptr) {
        copyAfter(write.child(1), shadowOf(*variable));
        return {shadowOf(*variable), true};
    }
    if (write.op == "=") {
        escape(write.child(1));
        return {boundsOf(write.child(1)), true};
    }
    if (variable != nullptr)
        return {shadowOf(*variable)};
    if (mayBeStatic(write))
        return unknown(write);

    // A pointer that moves where it lies, in memory.
    const std::string place = stabilise(edits_, write.child(0), write);
    const std::string name = edits_.declare(write, boundsDeclaration);
    edits_.wrap(write, fmt::format("({} = {}, ", name, recall(place, *write.type)), ")");
    edits_.capture(write, [&](const std::string&) { return remember(place, name, *write.type); });
    return {name, true};
}

Provenance::Bounds Provenance::ofCall(const Node& call)
{
    if (call.callee == nullptr)
        return unknown(call);
    const Function& callee = *call.callee;
    if (callee.enclosing != nullptr)
        return ofBlockCall(call);
    if (needsTable_ && !callee.kernel)
        edits_.addArguments(call, "__clyde_table");
    Bounds returned{"", true};
    if (callee.returnType->isPointer()) {
        returned.text = edits_.declare(call, boundsDeclaration);
        edits_.addArguments(call, "&" + returned.text);
    }

    // C does not say in which order arguments are evaluated, so the hidden ones cannot wait their
    // turn.
    const bool mustHoist = std::ranges::any_of(call.children, [&](const Node* argument) {
        return isPointer(*argument) && (find(*argument).comesAfter || callee.kernel);
    });
    for (const Node* argument : call.children) {
        const std::string value =
            mustHoist && keepsItsTurnByHoisting(*argument) ? edits_.hoist(*argument, call) : "";
        if (!isPointer(*argument))
            continue;
        const std::string bounds = boundsOf(*argument);
        edits_.addArguments(
            call, callee.kernel
                      ? fmt::format("{0}.size, (ulong){1} - {0}.base, {0}.object", bounds, value)
                      : bounds);
    }
    return returned;
}

} // namespace clyde::frontend
