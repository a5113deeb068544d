#include "embedded/nanSource.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "frontend/syntax/access.h"

#include <algorithm>
#include <fmt/core.h>

// Reports an operation whose result is not finite though its operands are. An operation that only
// passes a NaN on is silent, so the report has the line where it began.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::nanSource);

using Kind = Node::Kind;

std::string nonFiniteMask(const std::string& value, const ExpressionType& type)
{
    const unsigned size = infoOf(type.scalar).size;
    const Scalar bits = size == 2 ? Scalar::Short : (size == 4 ? Scalar::Int : Scalar::Long);
    return code(fmt::format("NON_FINITE_{}", size), Type::of(bits, type.lanes).name, value);
}

std::string anyOf(const std::string& mask, const ExpressionType& type)
{
    return type.lanes > 1 ? "any(" + mask + ")" : mask;
}

bool mayMakeNonFinite(const Node& node)
{
    if (node.type == nullptr || !node.type->isReal() || node.isConstant)
        return false;
    if (node.kind == Kind::Binary || node.kind == Kind::Assign)
        return node.op.find_first_of("+-*/") != std::string::npos;
    if (node.kind == Kind::Cast) {
        const ExpressionType& from = *node.child(0).type;
        return from.isReal() ? infoOf(from.scalar).size > infoOf(node.type->scalar).size
                             : node.type->scalar == Scalar::Half;
    }
    const auto isReal = [](const Node* argument) { return argument->type->isReal(); };
    // What the others give comes from memory, from other work-items, or straight from an operand.
    return (node.calls(Role::Plain) || node.calls(Role::SecondResult)) &&
           !node.builtin.choosesOperand && std::ranges::any_of(node.children, isReal);
}

bool isFusedIntoSum(const Node& node)
{
    const Node* sum = parentBeyondParens(node);
    while (sum != nullptr && sum->kind == Kind::Unary)
        sum = parentBeyondParens(*sum);
    if (!node.is(Kind::Binary, "*") || sum == nullptr || !mayMakeNonFinite(*sum))
        return false;
    const std::vector<const Node*> operands = operandsKeepingFusion(*sum);
    return std::ranges::find(operands, &node.child(0)) != operands.end();
}

/// Whether its result goes straight into an operation whose own is then not finite either. A screen
/// need test only the last of them.
bool isPassedOn(const Node& node)
{
    const Node& user = *parentBeyondParens(node);
    const bool isDivisor = user.op.starts_with('/') && isInside(node, user.child(1));
    return (user.kind == Kind::Binary || user.kind == Kind::Assign) && mayMakeNonFinite(user) &&
           !isDivisor;
}

/// The buffer or array that the statement stores its result in.
std::string destinationOf(const Node& node)
{
    for (const Node* at = &node; at != nullptr && at->type != nullptr; at = at->parent)
        for (const Access& access : accessesOf(*at))
            if (const Variable* root = rootVariableOf(*access.target);
                root != nullptr && access.writes())
                return root->name;
    return {};
}

void checkOperation(Rewriting& rewriting, const Node& node, const Function& function)
{
    Edits& edits = rewriting.edits;
    const ExpressionType& type = *node.type;
    std::vector<std::pair<const Node*, std::string>> operands;
    for (const Node* operand : operandsKeepingFusion(node))
        operands.emplace_back(operand, edits.hoist(*operand, node));
    if (node.isWrite()) {
        const std::string old = edits.temporary(node, type);
        edits.wrap(node, fmt::format("({} = {}, ", old, stabilise(edits, node.child(0), node)),
                   ")");
        operands.insert(operands.begin(), {&node.child(0), old});
    }

    const bool mixesLanes = node.builtin.mixesLanes;
    std::vector<Recorded> values;
    std::string laneTests;
    std::string wholeTests;
    for (const auto& [operand, name] : operands) {
        const ExpressionType& its = *operand->type;
        if (its.kind == ExpressionType::Kind::Number && !operand->isConstant)
            values.push_back(Recorded::number(rewriting.spelling(*operand), its, name));
        if (its.isReal() && its.lanes == type.lanes && its.scalar == type.scalar && !mixesLanes)
            laneTests += " & !" + nonFiniteMask(name, its);
        else if (its.isReal())
            wholeTests += " && !" + anyOf(nonFiniteMask(name, its), its);
    }
    edits.capture(node, [&](const std::string& result) {
        values.push_back(Recorded::number("result", type, result));
        const Site site{.kind = FindingKind::Nan,
                        .text = rewriting.spelling(node),
                        .variable = destinationOf(node)};
        const std::string isNonFinite = nonFiniteMask(result, type);
        return fmt::format(
            "__CLYDE_EITHER(({}), (__CLYDE_UNLIKELY({}{}) ? {} : 0))",
            isPassedOn(node) ? "0" : "__clyde_screen->has_doubt |= " + anyOf(isNonFinite, type),
            anyOf("(" + isNonFinite + laneTests + ")", type), wholeTests,
            rewriting.report(site, node.focus, node, function, values));
    });
}

/// A store as `half` has no result, but it makes an infinity of whatever is too large.
void checkHalfStore(Rewriting& rewriting, const Node& call, const Function& function)
{
    const Node& stored = call.child(0);
    const ExpressionType& type = *stored.type;
    const std::string value = rewriting.edits.hoist(stored, call);
    const Rounding rounding = call.builtin.rounding;
    const std::string overflows = code(
        rounding == Rounding::Up ? "TOO_LARGE_ROUNDED_UP"
                                 : (rounding == Rounding::Down ? "TOO_LARGE_ROUNDED_DOWN"
                                                               : "TOO_LARGE_ROUNDED_TO_NEAREST"),
        value);
    const std::string result = code("STORED_AS_HALF", type.spelling(), value, overflows);
    const std::string report =
        rewriting.report({.kind = FindingKind::Nan,
                          .text = rewriting.spelling(call),
                          .variable = destinationOf(call)},
                         call.focus, call, function,
                         {Recorded::number(rewriting.spelling(stored), type, value),
                          Recorded::number("result", type, result)});
    rewriting.edits.wrap(
        call,
        fmt::format("(__CLYDE_UNLIKELY({}) ? {} : 0, ",
                    anyOf(fmt::format("({} & !{})", overflows, nonFiniteMask(value, type)), type),
                    report),
        ")");
}

} // namespace

template <>
void instrument<Pass::Nan>(Rewriting& rewriting)
{
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (mayMakeNonFinite(node) && !isFusedIntoSum(node))
            checkOperation(rewriting, node, function);
        else if (node.builtin.isHalf && writes(node.builtin.access) &&
                 node.builtin.rounding != Rounding::ToZero)
            checkHalfStore(rewriting, node, function);
    });
}

} // namespace clyde::frontend
