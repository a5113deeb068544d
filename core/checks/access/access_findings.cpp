#include "log/wording.h"

#include <fmt/core.h>

namespace clyde {

/// A buffer's site has one value, the element's index.
template <>
Finding findingOf<Pass::Access>(const SiteFailures& failures, const SiteTable& table,
                                const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    finding.buffer = site.variable;
    if (!finding.samples[0].values.empty())
        finding.element = integerOf<std::int64_t>(finding.samples[0].values[0]);
    const bool isWrite = writes(site.access);
    finding.message =
        fmt::format("{0} of {1}{2}, but {1} is {3}", nameOf(site.access), site.variable,
                    finding.element ? fmt::format("[{}]", *finding.element) : "",
                    isWrite ? "read-only" : "write-only");
    finding.advice =
        step.isInProgram
            ? fmt::format(
                  "That is undefined. The host made it CL_MEM_{}_ONLY, and such a flag says "
                  "what kernels may do: make it CL_MEM_READ_WRITE.",
                  isWrite ? "READ" : "WRITE")
            : fmt::format("That is undefined. Make it CL_MEM_READ_WRITE in the host program, and "
                          "take `{}` off its argument here.",
                          isWrite ? "read_only" : "write_only");
    return finding;
}

} // namespace clyde
