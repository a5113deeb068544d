#include "checks/images/image_rules.h"
#include "log/wording.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

Finding withUndefinedUse(Finding finding, const Site& site)
{
    const auto use = unpacked<ImageUse>(site.detail);
    const std::vector<NamedValue>& values = finding.samples[0].values;
    const auto type =
        std::ranges::find(allChannelTypes(), integerOf<unsigned>(values.at(0)), &ChannelType::code);
    if (type != allChannelTypes().end() && !suits(use, *type)) {
        const Scalar right = pixelFor(*type);
        finding.message = fmt::format("`{}` is undefined for {}, whose channels are {}", site.text,
                                      site.variable, type->name);
        finding.advice =
            fmt::format("Use {}_image{}, or give the image another format.", nameOf(site.access),
                        right == Scalar::Float ? "f" : (right == Scalar::Int ? "i" : "ui"));
    } else if (const auto fault = faultOfSampler(use, integerOf<unsigned>(values.at(1)))) {
        finding.message =
            fmt::format("`{}` of {} has a sampler that {}", site.text, site.variable, fault->fault);
        finding.advice = fault->cure;
    }
    for (Sample& sample : finding.samples)
        sample.values.clear();
    return finding;
}

} // namespace

/// The values of an access out of bounds are the coordinates, and then the image's size.
template <>
Finding findingOf<Pass::Images>(const SiteFailures& failures, const SiteTable& table,
                                const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    finding.buffer = site.variable;
    if (site.kind == FindingKind::Image)
        return withUndefinedUse(std::move(finding), site);
    const std::size_t dimensions = site.values.size() / 2;
    std::vector<std::string> coordinates;
    Shape size;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        coordinates.push_back(toText(finding.samples[0].values[axis].lanes[0]));
        size.push_back(integerOf<std::uint64_t>(finding.samples[0].values[dimensions + axis]));
    }
    finding.message = fmt::format("{0} of {1} at ({2}), but {1} is {3} pixels", nameOf(site.access),
                                  site.variable, join(coordinates, ", "), shapeText(size));
    if (site.access == AccessKind::Read)
        finding.advice = "A sampler with CLK_ADDRESS_CLAMP_TO_EDGE makes such a read defined.";
    for (Sample& sample : finding.samples)
        sample.values.resize(dimensions);
    return finding;
}

} // namespace clyde
