#include "checks/screen/screened_failure.h"

#include "model/item_values.h"

#include <fmt/core.h>

namespace clyde {

bool screenHasFailed(std::span<const std::uint64_t> log)
{
    return !log.empty() && log[0] != 0;
}

std::optional<Finding> screenedFinding(const SiteTable& table, std::span<const std::uint64_t> log,
                                       const NDRange& range)
{
    const std::uint32_t number = static_cast<std::uint32_t>(log[0]) - 1;
    if (number >= table.sites.size() || table.sites[number].isGap)
        return std::nullopt;
    const Site& site = table.sites[number];
    Size3 item = itemNumbered(log[0] >> 32U, range.global);
    for (std::size_t axis = 0; axis < 3; ++axis)
        item.at(axis) += range.offset.at(axis);
    // Only their values tell whether these are errors.
    const bool mayBeHarmless =
        site.kind == FindingKind::Overflow || site.kind == FindingKind::Uninitialized;
    return Finding{
        .kind = site.kind,
        .message =
            fmt::format("this check ({}) failed in work-item {}, and not when the launch ran "
                        "again to record its values",
                        nameOf(site.kind), idText(item, range.dimensions)),
        .where = site.where,
        .severity = mayBeHarmless ? Severity::Warning : Severity::Error,
        .advice = "The results differ from run to run. The check for races finds the usual cause."};
}

} // namespace clyde
