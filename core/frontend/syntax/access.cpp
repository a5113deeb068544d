#include "frontend/syntax/access.h"

#include "model/text.h"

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

Access throughArgument(const Node& call, std::size_t argument, std::string_view verb)
{
    const Node& pointer = call.child(argument);
    const ExpressionType& pointee = *pointer.type->element;
    return {.node = &call,
            .target = &pointer,
            .pointer = &pointer,
            .verb = verb,
            .size = pointee.size,
            .alignment = pointee.alignment};
}

/// vloadn, vstoren, and their _half and a_half forms.
Access vectorAccess(const Node& call)
{
    const std::size_t last = call.children.size() - 1;
    Access access = throughArgument(call, last, call.name.starts_with("vload") ? "read" : "write");
    const auto digits = call.name.find_first_of("12348");
    const std::uint64_t lanes =
        digits == std::string::npos ? 1 : std::stoul(call.name.substr(digits));
    const bool isAligned = contains(call.name, "a_half");
    const std::uint64_t stride = access.size * (isAligned && lanes == 3 ? 4 : lanes);
    access.indices.push_back({&call.child(last - 1), stride});
    access.size *= lanes;
    if (isAligned)
        access.alignment = stride;
    return access;
}

std::vector<Access> copyAccesses(const Node& call)
{
    std::vector<Access> accesses{throughArgument(call, 0, "write"),
                                 throughArgument(call, 1, "read")};
    for (Access& access : accesses) {
        access.count = &call.child(2);
        if (contains(call.name, "strided") && access.pointer->type->element->space == Space::Global)
            access.spacing = &call.child(3);
    }
    return accesses;
}

bool hasPointerResult(std::string_view name)
{
    return name == "fract" || name == "sincos" || name == "modf" || name == "frexp" ||
           name == "lgamma_r" || name == "remquo";
}

std::vector<Access> builtinAccesses(const Node& call)
{
    const std::string& name = call.name;
    const auto isPointer = [&](std::size_t i) {
        return i < call.children.size() && call.child(i).type->isPointer();
    };
    const std::size_t last = call.children.size() - 1;
    if ((name.starts_with("vload") || name.starts_with("vstore")) && last > 0 && isPointer(last))
        return {vectorAccess(call)};
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy")
        return isPointer(1) && last >= 3 ? copyAccesses(call) : std::vector<Access>();
    if (hasPointerResult(name) && isPointer(last)) {
        Access access = throughArgument(call, last, "write");
        access.isResult = true;
        return {access};
    }
    if (!(name.starts_with("atomic_") || name.starts_with("atom_")) || !isPointer(0))
        return {};
    const bool onlyWrites = name.starts_with("atomic_store") || name == "atomic_init";
    std::vector<Access> accesses{throughArgument(
        call, 0, name.starts_with("atomic_load") ? "read" : (onlyWrites ? "write" : "update"))};
    if (isPointer(1))
        accesses.push_back(throughArgument(call, 1, "update"));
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
    access.verb = node.kind == Kind::Load ? "read" : (node.op == "=" ? "write" : "update");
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

bool mayBeMisaligned(const Access& access, const Program& program)
{
    // vloada_half needs more than its pointer's type promises.
    return access.alignment > (program.mayMisalign ? 1 : access.pointer->type->element->alignment);
}

bool isUnderstoodBuiltin(const Node& call)
{
    // These take a pointer and access nothing that the kernel could get wrong.
    return !builtinAccesses(call).empty() || call.name.starts_with("__clyde_") ||
           contains(" printf prefetch wait_group_events get_fence __to_global __to_local "
                    "__to_private to_global to_local to_private __builtin_prefetch ",
                    " " + call.name + " ");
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
