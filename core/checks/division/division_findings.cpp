#include "log/wording.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

/// The values are the dividend and the divisor.
template <>
Finding findingOf<Pass::Division>(const SiteFailures& failures, const SiteTable& table,
                                  const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    const auto& divisor = finding.samples[0].values[1].lanes;
    const bool isZero =
        std::ranges::any_of(divisor, [](const Number& n) { return toDouble(n) == 0; });
    finding.message =
        isZero
            ? fmt::format("integer division by zero in `{}`", site.text)
            : fmt::format("`{}` overflows: it divides the most negative integer by -1", site.text);
    for (Sample& sample : finding.samples)
        std::erase_if(sample.values,
                      [](const NamedValue& value) { return parseNumber(value.name).has_value(); });
    return finding;
}

} // namespace clyde
