#include "checks/uninit/copying.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using TypeKind = ExpressionType::Kind;

std::uint64_t laneSizeOf(const ExpressionType& type)
{
    return infoOf(type.scalar).size;
}

Source whole(const Node& operand)
{
    return {&operand, {{0, 0, filledSizeOf(*operand.type)}}};
}

std::vector<Piece> piecesOfLanes(const std::vector<unsigned>& lanes, std::uint64_t size)
{
    std::vector<Piece> pieces;
    pieces.reserve(lanes.size());
    for (const unsigned lane : lanes)
        pieces.push_back({lane * size, pieces.size() * size, size});
    return pieces;
}

std::vector<Source> sourcesOfCast(const Node& cast)
{
    const ExpressionType& from = *cast.child(0).type;
    const ExpressionType& to = *cast.type;
    if (from.kind != to.kind || from.isReal() != to.isReal() || (to.isBool && !from.isBool))
        return {};
    const bool keepsBytes = from.size == to.size && from.lanes == to.lanes;
    return {keepsBytes ? whole(cast.child(0)) : Source{&cast.child(0)}};
}

void addInitialisers(const Node& list, std::uint64_t start,
                     std::vector<std::pair<const Node*, std::uint64_t>>& found)
{
    for (const Node* item : list.children) {
        if (item->kind == Kind::InitList)
            addInitialisers(*item, start + item->offsetInList, found);
        else
            found.emplace_back(item, start + item->offsetInList);
    }
}

/// A vector or a struct that is written out, or `as_float(x)`.
std::vector<Source> sourcesOfLiteral(const Node& literal)
{
    std::vector<Source> sources;
    for (const auto& [item, offset] : initialisersOf(literal)) {
        if (item->type == nullptr || offset >= literal.type->size)
            return {};
        sources.push_back(
            {item,
             {{0, offset, std::min(filledSizeOf(*item->type), literal.type->size - offset)}}});
    }
    return sources;
}

bool isLaneWise(const Node& node)
{
    return node.type != nullptr && node.type->lanes > 1 && node.op != "," &&
           (node.kind == Kind::Binary || node.kind == Kind::Unary || node.kind == Kind::Paren);
}

bool initialisesVariable(const Node& value)
{
    return value.parent->kind == Kind::Declarator ||
           (value.parent->kind == Kind::InitList && initialisesVariable(*value.parent));
}

} // namespace

bool canBeUnset(const ExpressionType& type)
{
    if (type.kind == TypeKind::Array)
        return type.size > 0 && canBeUnset(*type.element);
    return type.kind == TypeKind::Number || type.isPointer() ||
           (type.kind == TypeKind::Struct && type.isAssignable);
}

std::uint64_t filledSizeOf(const ExpressionType& type)
{
    return type.kind == TypeKind::Number && type.lanes == 3 ? type.size / 4 * 3 : type.size;
}

std::vector<Source> sourcesOf(const Node& node)
{
    if (node.type == nullptr || !canBeUnset(*node.type) || node.type->kind == TypeKind::Array ||
        node.children.empty())
        return {};
    const Node& first = node.child(0);
    if (node.kind == Kind::Paren || (node.kind == Kind::Load && memoryAccessesOf(node).empty()))
        return {whole(first)};
    if (node.is(Kind::Binary, ",") || node.is(Kind::Assign, "="))
        return {whole(node.child(1))};
    if (node.kind == Kind::Conditional && first.type->lanes == 1)
        return {whole(node.child(1)), whole(node.child(2))};
    if (node.kind == Kind::Cast)
        return sourcesOfCast(node);
    if (node.is(Kind::Member, "."))
        return {{&first, {{node.fieldOffset, 0, filledSizeOf(*node.type)}}}};
    if (node.is(Kind::Lanes, "."))
        return {{&first, piecesOfLanes(node.lanes, laneSizeOf(*node.type))}};
    return node.is(Kind::OtherExpression, "") ? sourcesOfLiteral(node) : std::vector<Source>();
}

Fate fateOf(const Node& value)
{
    const Node& user = *value.parent;
    const auto isIt = [&](const Access& access) { return storedCopyOf(access) == &value; };
    if (std::ranges::any_of(memoryAccessesOf(user), isIt) || user.callee != nullptr ||
        user.kind == Kind::Return || initialisesVariable(value))
        return Fate::Stored;
    const std::vector<Source> sources = sourcesOf(user);
    if (std::ranges::find(sources, &value, &Source::operand) != sources.end())
        return (user.kind == Kind::Cast || user.kind == Kind::Paren) && fateOf(user) == Fate::Used
                   ? Fate::Used
                   : Fate::Passed;
    if (user.type == nullptr)
        return conditionOf(user) == &value ? Fate::Used : Fate::Dropped;
    const bool isDropped = user.op == "," || user.kind == Kind::InitList ||
                           (user.kind == Kind::Cast && user.type->kind == TypeKind::Void);
    return isDropped || value.type->kind == TypeKind::Struct ? Fate::Dropped : Fate::Used;
}

unsigned usedLanesOf(const Node& value)
{
    const Node* user = value.parent;
    while (isLaneWise(*user) && user->type->lanes == value.type->lanes)
        user = user->parent;
    if (!user->is(Kind::Lanes, "."))
        return UINT32_MAX;
    unsigned lanes = 0;
    for (const unsigned lane : user->lanes)
        lanes |= 1U << lane;
    return lanes;
}

std::string useInWords(const Node& value)
{
    for (const Node* part = &value; part->type != nullptr; part = part->parent) {
        const Node& user = *part->parent;
        if (user.isBuiltinCall() && !user.calls(Role::Assertion))
            return fmt::format("as an argument of `{}`", user.name);
        if (conditionOf(user) == part || user.isLogical() || user.calls(Role::Assertion) ||
            (user.kind == Kind::Conditional && part == &user.child(0)))
            return "in a condition";
        if (user.kind == Kind::Subscript || user.kind == Kind::Dereference || user.op == "->")
            return value.type->isPointer() ? "as a pointer" : "as an index";
        if (user.isWrite() || user.kind == Kind::Call)
            break;
    }
    return "in arithmetic";
}

std::vector<Access> memoryAccessesOf(const Node& node)
{
    std::vector<Access> accesses = accessesWithVariablesOf(node);
    std::erase_if(accesses, [](const Access& access) {
        return access.pointer == nullptr && variableAround(access) == nullptr;
    });
    return accesses;
}

bool loadsCopy(const Access& access)
{
    const Node& node = *access.node;
    return !access.writes() &&
           (node.kind == Kind::Load || (node.calls(Role::VectorAccess) && !node.builtin.isHalf));
}

const Node* storedCopyOf(const Access& access)
{
    const Node& node = *access.node;
    if (node.is(Kind::Assign, "="))
        return &node.child(1);
    return access.writes() && node.calls(Role::VectorAccess) && !node.builtin.isHalf
               ? &node.child(0)
               : nullptr;
}

std::vector<Piece> piecesOf(const Access& access)
{
    if (access.node->kind == Kind::Call)
        return {{0, 0, access.size}};
    const ExpressionType& type = *access.target->type;
    const std::vector<unsigned> lanes = lanesChosenBy(*access.target);
    return lanes.empty() ? std::vector<Piece>{{0, 0, filledSizeOf(type)}}
                         : piecesOfLanes(lanes, laneSizeOf(type));
}

std::vector<std::pair<const Node*, std::uint64_t>> initialisersOf(const Node& whole)
{
    std::vector<std::pair<const Node*, std::uint64_t>> found;
    addInitialisers(whole, 0, found);
    return found;
}

} // namespace clyde::frontend
