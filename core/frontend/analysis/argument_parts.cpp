#include "frontend/analysis/argument_parts.h"

#include "frontend/analysis/interval.h"
#include "frontend/syntax/access.h"

#include <cstring>

namespace clyde::frontend {
namespace {

std::optional<Integer> partOf(const Node& lvalue, const std::vector<std::uint8_t>& bytes)
{
    const Access path = pathTo(lvalue);
    const std::vector<unsigned> lanes = lanesChosenBy(lvalue);
    const std::uint64_t size = lvalue.type->size;
    const std::uint64_t at = path.offset + (lanes.empty() ? 0 : lanes[0] * size);
    std::uint64_t bits = 0;
    if (!path.indices.empty() || at + size > bytes.size() || size > sizeof bits)
        return std::nullopt;
    std::memcpy(&bits, &bytes[at], size);
    const Interval all = Interval::of(*lvalue.type);
    return bits > all.high ? bits - (all.high - all.low + 1) : Integer{bits};
}

} // namespace

std::map<const Node*, Integer> argumentPartsOf(const Function& kernel,
                                               const protocol::StepFacts& step)
{
    std::map<const Node*, Integer> parts;
    for (const auto& [index, bytes] : step.composites) {
        const Variable* parameter = kernel.parameters.at(index);
        const auto isOnIt = [&](const Node& node) {
            return namedVariableOf(node.child(0)) == parameter;
        };
        if (anyNode(*kernel.body, [&](const Node& node) { return node.isWrite() && isOnIt(node); }))
            continue;
        forEachNode(*kernel.body, [&, &bytes = bytes](const Node& node) {
            if (node.kind == Node::Kind::Load && node.type->isScalarInteger() &&
                !node.type->isBool && isOnIt(node))
                if (const std::optional<Integer> value = partOf(node.child(0), bytes))
                    parts.emplace(&node, *value);
        });
    }
    return parts;
}

} // namespace clyde::frontend
