#include "frontend/syntax/access.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

void followPath(const Node& lvalue, Access& access)
{
    const Node& node = withoutParens(lvalue);
    const auto through = [&](const Node& pointer) {
        access.pointer = &pointer;
        access.alignment = pointer.type->element->alignment;
    };
    const bool isVectorPart = node.kind == Kind::Lanes ||
                              (node.kind == Kind::Subscript && !node.child(0).type->isPointer());

    if (node.kind == Kind::Dereference || node.op == "->") {
        through(node.child(0));
    } else if (node.kind == Kind::Member || isVectorPart) {
        followPath(node.child(0), access);
    } else if (node.kind == Kind::Subscript) {
        const Node& base = withoutParens(node.child(0));
        const Node* array = base.kind == Kind::Decay ? &base.child(0) : nullptr;
        if (array != nullptr)
            followPath(*array, access);
        else
            through(node.child(0));
        access.indices.push_back(
            {&node.child(1), node.type->size, array, array != nullptr ? array->type->length : 0});
    }

    access.offset += node.fieldOffset;
    if (!isVectorPart) {
        access.addressed = &node;
        access.size = node.type->size;
    } else if (node.kind == Kind::Subscript) {
        access.indices.push_back({&node.child(1), 0, &node.child(0), node.child(0).type->lanes});
    } else if (node.op == "->") {
        access.size = node.child(0).type->element->size;
    }
}

Access throughArgument(const Node& call, std::size_t argument, AccessKind kind)
{
    const Node& pointer = call.child(argument);
    const ExpressionType& pointee = *pointer.type->element;
    return {.node = &call,
            .target = &pointer,
            .pointer = &pointer,
            .kind = kind,
            .size = pointee.size,
            .alignment = pointee.alignment};
}

/// vloadn, vstoren, and their _half and a_half forms.
Access vectorAccess(const Node& call)
{
    const std::size_t last = call.children.size() - 1;
    Access access = throughArgument(call, last, call.builtin.access);
    const std::uint64_t lanes = call.builtin.lanes;
    const bool isAligned = call.builtin.isAligned;
    const std::uint64_t stride = access.size * (isAligned && lanes == 3 ? 4 : lanes);
    access.indices.push_back({&call.child(last - 1), stride});
    access.size *= lanes;
    if (isAligned)
        access.alignment = stride;
    return access;
}

std::vector<Access> copyAccesses(const Node& call)
{
    std::vector<Access> accesses{throughArgument(call, 0, AccessKind::Write),
                                 throughArgument(call, 1, AccessKind::Read)};
    for (Access& access : accesses) {
        access.count = &call.child(2);
        if (call.builtin.isStrided && access.pointer->type->element->space == Space::Global)
            access.spacing = &call.child(3);
    }
    return accesses;
}

std::vector<Access> builtinAccesses(const Node& call)
{

    const auto isPointer = [&](std::size_t i) {
        return i < call.children.size() && call.child(i).type->isPointer();
    };
    const std::size_t last = call.children.size() - 1;
    if (call.calls(Role::VectorAccess) && last > 0 && isPointer(last))
        return {vectorAccess(call)};
    if (call.calls(Role::Copy))
        return isPointer(1) && last >= 3 ? copyAccesses(call) : std::vector<Access>();
    if (call.calls(Role::SecondResult) && isPointer(last)) {
        Access access = throughArgument(call, last, AccessKind::Write);
        access.isResult = true;
        return {access};
    }
    if (!call.calls(Role::Atomic) || !isPointer(0))
        return {};
    std::vector<Access> accesses{throughArgument(call, 0, call.builtin.access)};
    if (isPointer(1))
        accesses.push_back(throughArgument(call, 1, AccessKind::Update));
    return accesses;
}

} // namespace

Access pathTo(const Node& lvalue)
{
    Access access{.target = &lvalue};
    followPath(lvalue, access);
    return access;
}

std::vector<Access> accessesWithVariablesOf(const Node& node)
{
    if (node.isBuiltinCall())
        return builtinAccesses(node);
    if (node.kind != Kind::Load && !node.isWrite())
        return {};
    Access access = pathTo(node.child(0));
    access.node = &node;
    if (node.isWrite())
        access.kind = node.op == "=" ? AccessKind::Write : AccessKind::Update;
    return {access};
}

std::vector<Access> accessesOf(const Node& node)
{
    std::vector<Access> accesses = accessesWithVariablesOf(node);
    std::erase_if(accesses, [](const Access& access) {
        return access.pointer == nullptr && access.indices.empty();
    });
    return accesses;
}

const Variable* rootVariableOf(const Node& expression)
{
    const Node& node = withoutParens(expression);
    switch (node.kind) {
    case Kind::Variable:
        return node.variable;
    case Kind::Binary:
        if (!node.type->isPointer() || node.op == ",")
            return nullptr;
        return rootVariableOf(node.child(node.child(0).type->isPointer() ? 0 : 1));
    case Kind::Load:
        return variableOf(node);
    case Kind::Decay:
    case Kind::Cast:
    case Kind::Increment:
    case Kind::AddressOf:
    case Kind::Dereference:
    case Kind::Subscript:
    case Kind::Member:
    case Kind::Lanes:
        return rootVariableOf(node.child(0));
    default:
        return nullptr;
    }
}

const Variable* variableAround(const Access& access)
{
    return access.pointer == nullptr ? rootVariableOf(*access.target) : nullptr;
}

Space spaceOf(const Access& access)
{
    if (access.pointer != nullptr)
        return access.pointer->type->element->space;
    const Variable* root = variableAround(access);
    return root != nullptr ? root->type->space : Space::Private;
}

Space spaceOf(const Variable& object)
{
    return object.isParameter && object.type->isPointer() ? object.type->element->space
                                                          : object.type->space;
}

Offset focusOf(const Access& access)
{
    return access.node->kind == Kind::Call ? access.node->begin : access.target->begin;
}

const Variable* registerOf(const Node& lvalue)
{
    const Variable* root = variableAround(pathTo(lvalue));
    return root != nullptr && root->isRegister ? root : nullptr;
}

const Variable* namedVariableOf(const Node& lvalue)
{
    const Variable* root = variableAround(pathTo(lvalue));
    return root != nullptr && root->isNamedOnly ? root : nullptr;
}

bool mayBeMisaligned(const Access& access, const Program& program)
{
    // vloada_half needs more than its pointer's type promises.
    return access.alignment > (program.mayMisalign ? 1 : access.pointer->type->element->alignment);
}

bool isUnderstoodBuiltin(const Node& call)
{
    return !builtinAccesses(call).empty() || call.calls(Role::Address) || call.calls(Role::Wait) ||
           call.calls(Role::Print) || call.calls(Role::Assertion);
}

bool letsAddressOut(const Node& node)
{
    const Node* user = parentBeyondParens(node);
    const bool isSubscripted = user != nullptr && user->kind == Kind::Subscript;
    return node.kind == Kind::AddressOf || (node.kind == Kind::Decay && !isSubscripted);
}

bool narrowsBounds(const Node& decay)
{
    const Node& array = withoutParens(decay.child(0));
    // A cast says that the author means the memory, not the field: `(uint4*)header.words`.
    const Node* user = parentBeyondParens(decay);
    return array.kind == Kind::Member && array.type->length > 0 &&
           (user == nullptr || !user->is(Kind::Cast, "(cast)"));
}

std::vector<unsigned> lanesChosenBy(const Node& lvalue)
{
    const Node& node = withoutParens(lvalue);
    if (node.kind != Kind::Lanes)
        return {};
    std::vector<unsigned> lanes = node.lanes;
    if (const std::vector<unsigned> outer = lanesChosenBy(node.child(0)); !outer.empty())
        for (unsigned& lane : lanes)
            lane = outer.at(std::min<std::size_t>(lane, outer.size() - 1));
    return lanes;
}

} // namespace clyde::frontend
