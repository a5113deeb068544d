#include "log/wording.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

/// The values are the coordinates, and then the image's size.
template <>
Finding findingOf<Pass::Images>(const SiteFailures& failures, const SiteTable& table,
                                const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    const std::size_t dimensions = site.values.size() / 2;
    std::vector<std::string> coordinates;
    Shape size;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        coordinates.push_back(toText(finding.samples[0].values[axis].lanes[0]));
        size.push_back(integerOf<std::uint64_t>(finding.samples[0].values[dimensions + axis]));
    }
    finding.buffer = site.variable;
    finding.message = fmt::format("{0} of {1} at ({2}), but {1} is {3} pixels", nameOf(site.access),
                                  site.variable, join(coordinates, ", "), shapeText(size));
    if (site.access == AccessKind::Read)
        finding.advice = "A sampler with CLK_ADDRESS_CLAMP_TO_EDGE makes such a read defined.";
    for (Sample& sample : finding.samples)
        sample.values.resize(dimensions);
    return finding;
}

} // namespace clyde
