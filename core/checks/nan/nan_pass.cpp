#include "frontend/instrument/passes.h"
#include "frontend/syntax/access.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

// Reports an operation whose result is not finite though its operands are. An operation that only
// passes a NaN on is silent, so the report has the line where it began.
namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// Tests the exponent's bits: under -cl-fast-relaxed-math `isfinite` is always true.
std::string nonFiniteMask(const std::string& value, const ExpressionType& type)
{
    const unsigned size = infoOf(type.scalar).size;
    const Scalar bits = size == 2 ? Scalar::Short : (size == 4 ? Scalar::Int : Scalar::Long);
    const std::string_view exponent =
        size == 2 ? "(short)0x7C00" : (size == 4 ? "0x7F800000" : "0x7FF0000000000000L");
    return fmt::format("((as_{0}({1}) & {2}) == {2})", Type::of(bits, type.lanes).name, value,
                       exponent);
}

std::string anyOf(const std::string& mask, const ExpressionType& type)
{
    return type.lanes > 1 ? "any(" + mask + ")" : mask;
}

bool isAmong(std::string_view names, const std::string& name)
{
    return contains(names, " " + name + " ");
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
    const auto isImage = [](const Node* argument) {
        return argument->type->kind == ExpressionType::Kind::Image;
    };
    // What these give comes from memory, from other work-items, or straight from an operand.
    return node.isBuiltinCall() && std::ranges::any_of(node.children, isReal) &&
           std::ranges::none_of(node.children, isImage) && !node.name.starts_with("atom") &&
           !contains(node.name, "group_") && !node.name.starts_with("__") &&
           !isAmong(" select bitselect shuffle shuffle2 min max fmin fmax clamp fabs ", node.name);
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

/// The buffer or array that the statement stores its result in.
std::string destinationOf(const Node& node)
{
    for (const Node* at = &node; at != nullptr && at->type != nullptr; at = at->parent)
        for (const Access& access : accessesOf(*at))
            if (const Variable* root = rootVariableOf(*access.target);
                root != nullptr && access.verb != "read")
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

    const bool mixesLanes = isAmong(" cross normalize fast_normalize ", node.name);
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
        const Site site{.kind = Site::Kind::Nan,
                        .text = rewriting.spelling(node),
                        .variable = destinationOf(node)};
        return fmt::format("__CLYDE_UNLIKELY({}{}) ? {} : 0",
                           anyOf("(" + nonFiniteMask(result, type) + laneTests + ")", type),
                           wholeTests, rewriting.report(site, node.focus, node, function, values));
    });
}

/// A store as `half` has no result, but it makes an infinity of whatever is too large.
void checkHalfStore(Rewriting& rewriting, const Node& call, const Function& function)
{
    const Node& stored = call.child(0);
    const ExpressionType& type = *stored.type;
    const std::string value = rewriting.edits.hoist(stored, call);
    const std::string overflows = fmt::format(
        fmt::runtime(call.name.ends_with("_rtp")
                         ? "({} > 65504)"
                         : (call.name.ends_with("_rtn") ? "({} < -65504)" : "(fabs({}) >= 65520)")),
        value);
    const std::string result = fmt::format("({0} ? copysign(({1})(INFINITY), {2}) : {2})",
                                           overflows, type.spelling(), value);
    const std::string report =
        rewriting.report({.kind = Site::Kind::Nan,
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

void addNanCheck(Rewriting& rewriting)
{
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (mayMakeNonFinite(node) && !isFusedIntoSum(node))
            checkOperation(rewriting, node, function);
        else if (node.isBuiltinCall() && node.name.starts_with("vstore") &&
                 contains(node.name, "_half") && !node.name.ends_with("_rtz"))
            checkHalfStore(rewriting, node, function);
    });
}

} // namespace clyde::frontend
