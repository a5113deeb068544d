#include "run/limit_retreat.h"

#include "model/text.h"

#include <fmt/core.h>
#include <utility>

namespace clyde {

std::optional<Finding> limitProblem(const PreparedLaunch& prepared, const Attempt& attempt,
                                    std::size_t step)
{
    const PlannedStep& planned = prepared.plan.steps[step];
    const auto built = attempt.program.built.kernels.find(planned.kernel->name);
    if (built == attempt.program.built.kernels.end())
        return std::nullopt;
    Finding finding{
        .kind = FindingKind::Launch, .where = planned.where, .step = static_cast<unsigned>(step)};

    KernelLimits limits = prepared.device.limits(prepared.launch.options);
    limits.requiredLocal = planned.kernel->requiredLocal;
    limits.kernelGroupSize = built->second.maxGroupSize;
    if (auto problem = checkRange(planned.facts.range, limits)) {
        finding.message = std::move(problem->message);
        finding.fixes = std::move(problem->fixes);
        return finding;
    }
    std::uint64_t localBytes = built->second.localMemory;
    for (const protocol::KernelArgument& argument : planned.arguments)
        localBytes += argument.kind == protocol::KernelArgument::Kind::Local
                          ? std::min<std::uint64_t>(argument.number, INT64_MAX / 1024)
                          : 0;
    if (localBytes <= prepared.device.localMemory)
        return std::nullopt;
    finding.message = fmt::format(
        "`{}` needs {} of local memory, but the device has {}: make its __local "
        "arrays and arguments smaller",
        planned.kernel->name, sizeInWords(localBytes), sizeInWords(prepared.device.localMemory));
    return finding;
}

bool retreatFromLimit(PreparedLaunch& prepared, Attempt& attempt)
{
    if (!attempt.program.rewritten)
        return false;
    if (!std::exchange(attempt.request.target.isShortOfRoom, true)) {
        if (auto pinned = prepared.builder.tryRewritten(attempt.request)) {
            attempt.program = std::move(*pinned);
            return true;
        }
    }
    attempt.program =
        prepared.builder.buildUnchecked("the device cannot launch the kernel with them added");
    return true;
}

} // namespace clyde
