#include "embedded/divisionSource.h"
#include "frontend/analysis/interval.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/text.h"

#include <fmt/core.h>

// A bad divisor is reported and replaced by 1, so the run goes on alike on every device.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::divisionSource);

bool isIntegerDivision(const Node& node)
{
    return (node.kind == Node::Kind::Binary || node.kind == Node::Kind::Assign) &&
           (node.op.starts_with('/') || node.op.starts_with('%')) &&
           node.child(1).type->isInteger() && node.type->isInteger() && !node.isConstant;
}

bool isHarmlessDivisor(const Node& divisor)
{
    const Node& written = asWritten(divisor);
    const std::optional<Integer> value = divisor.integer ? divisor.integer : written.integer;
    return value && *value > 0 && *value <= Interval::of(*divisor.type).high;
}

void checkDivision(Rewriting& rewriting, const Node& node, const Function& function)
{
    Edits& edits = rewriting.edits;
    const ExpressionType& type = *node.child(1).type;
    const std::string spelled = type.spelling();
    std::string dividend = node.isWrite() ? "" : edits.hoist(node.child(0), node);
    const std::string divisor = edits.hoist(node.child(1), node);
    if (node.isWrite())
        dividend = stabilise(edits, node.child(0), node);

    const std::string isBad =
        type.isSigned()
            ? code("IS_ZERO_OR_OVERFLOWS", dividend, divisor, spelled, Type::of(type.scalar).name,
                   static_cast<std::int64_t>(Interval::of(type).low + 1))
            : code("IS_ZERO", divisor, spelled);
    const std::string report = rewriting.report(
        {.kind = FindingKind::DivisionByZero, .text = rewriting.spelling(node)}, node.focus, node,
        function,
        {Recorded::number(rewriting.spelling(node.child(0)), *node.child(0).type, dividend),
         Recorded::number(rewriting.spelling(node.child(1)), type, divisor)});
    const bool isVector = type.lanes > 1;
    const std::string harmless =
        isVector ? code("ONES_IN_BAD_LANES", divisor, spelled, isBad) : "1";
    edits.wrap(node,
               "(" + code("MEND_DIVISOR", isVector ? "any" : "", isBad, report, divisor, harmless) +
                   ", ",
               ")");
}

} // namespace

template <>
void instrument<Pass::Division>(Rewriting& rewriting)
{
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (isIntegerDivision(node) && !isHarmlessDivisor(node.child(1)) &&
            !rewriting.proofs.isProved(Proofs::Claim::DivisionIsSafe, node))
            checkDivision(rewriting, node, function);
    });
}

} // namespace clyde::frontend
