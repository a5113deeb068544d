#include "log/wording.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {

/// The values are the operands, and last the result.
template <>
Finding findingOf<Pass::Nan>(const SiteFailures& failures, const SiteTable& table,
                             const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    const auto& result = finding.samples[0].values.back().lanes;
    const bool isNan =
        std::ranges::any_of(result, [](const Number& n) { return std::isnan(toDouble(n)); });
    finding.buffer = site.variable;
    finding.message =
        fmt::format("`{}` gives {} from finite operands", site.text, isNan ? "NaN" : "infinity");
    return finding;
}

} // namespace clyde
