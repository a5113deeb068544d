#include "protocol/open_facts.h"

#include <algorithm>
#include <bit>

namespace clyde::protocol {

StepFacts openFacts(StepFacts facts, const Signature& kernel, bool keepsLocalSize)
{
    // While ids fit an `int`, that is worth knowing.
    const auto limitFor = [](std::uint64_t size) {
        return std::uint64_t{1} << (size <= 1U << 30U ? 30U : 48U);
    };
    LeastFacts& least = facts.least.emplace(LeastFacts{.arguments = facts.arguments});
    NDRange& range = facts.range;
    for (std::size_t axis = 0; axis < range.dimensions; ++axis) {
        range.global.at(axis) = limitFor(range.global.at(axis));
        if (range.offset != Size3{})
            range.offset.at(axis) =
                std::max(limitFor(range.offset.at(axis)), range.offset.at(axis));
    }
    if (!keepsLocalSize && !kernel.requiredLocal)
        range.local.reset();
    for (std::size_t i = 0; i < facts.arguments.size(); ++i) {
        std::optional<std::uint64_t>& most = facts.arguments[i];
        if (!most)
            continue;
        const Parameter& parameter = kernel.parameters.at(i);
        least.arguments[i] = 0;
        if (parameter.kind != Parameter::Kind::Value) {
            most = parameter.kind == Parameter::Kind::Local ? std::bit_ceil(*most) : INT64_MAX;
            continue;
        }
        const ScalarInfo& type = infoOf(parameter.type.scalar);
        most = UINT64_MAX >> (64 - 8 * type.size + (type.kind == 'i' ? 1 : 0));
        if (type.kind == 'i')
            least.arguments[i] = ~*most;
    }
    return facts;
}

} // namespace clyde::protocol
