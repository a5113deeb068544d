#include "model/finding.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

std::string_view nameOf(AccessKind kind)
{
    return kind == AccessKind::Read ? "read" : (kind == AccessKind::Write ? "write" : "update");
}

void keepLowestSamples(std::vector<Sample>& samples)
{
    std::ranges::stable_sort(samples, {}, orderOf);
    const auto repeated = std::ranges::unique(samples, {}, orderOf);
    samples.erase(repeated.begin(), repeated.end());
    samples.resize(std::min(samples.size(), mostSamples));
}

std::string valuesText(const std::vector<NamedValue>& values)
{
    std::vector<std::string> parts;
    for (const NamedValue& value : values) {
        std::vector<std::string> lanes;
        lanes.reserve(value.lanes.size());
        for (const Number& lane : value.lanes)
            lanes.push_back(toText(lane));
        const std::string text = join(lanes, ", ");
        parts.push_back(value.name + " = " + (lanes.size() > 1 ? "(" + text + ")" : text));
    }
    return join(parts, ", ");
}

std::vector<Location> placesOf(const Finding& finding)
{
    std::vector<Location> places{finding.where};
    for (unsigned i = 0; i < finding.otherAccesses; ++i)
        places.push_back(finding.related.at(i).where);
    return places;
}

bool canListItems(const Finding& finding)
{
    return !finding.samples.empty() && finding.samples[0].hasIds &&
           (seenOf(finding) == Seen::AtSite || seenOf(finding) == Seen::InVote ||
            finding.samples[0].touch);
}

const HostFrame* usersFrameIn(const std::vector<HostFrame>& stack)
{
    const auto isUsers = [](const HostFrame& frame) {
        return frame.line != 0 && !frame.file.starts_with("/usr/") &&
               !frame.file.starts_with('<') && !contains(frame.file, "/site-packages/") &&
               !contains(frame.file, "/dist-packages/");
    };
    auto found = std::ranges::find_if(stack, isUsers);
    if (found == stack.end())
        found = std::ranges::find_if(stack, &HostFrame::line);
    return found == stack.end() ? nullptr : &*found;
}

std::string frameText(const HostFrame& frame)
{
    const std::string place =
        frame.line != 0 ? fmt::format("{}:{}", frame.file, frame.line) : frame.module;
    return fmt::format("{} ({})", frame.function.empty() ? "?" : frame.function,
                       place.empty() ? "?" : place);
}

std::string headline(const Finding& finding)
{
    std::string text = finding.kind == FindingKind::Assertion
                           ? "assertion failed: " + finding.message
                           : finding.message;
    if (finding.kind == FindingKind::Api && finding.count > 1)
        return fmt::format("{} ({}{} times)", text, finding.countIsExact ? "" : "at least ",
                           finding.count);
    if (finding.samples.empty() || !finding.samples.front().hasIds)
        return text;
    std::vector<std::string> details;
    // A race's message names both of its work-items.
    if (finding.kind != FindingKind::DataRace)
        details.push_back("work-item " +
                          idText(finding.samples.front().globalId, finding.dimensions));
    if (finding.count > 1)
        details.push_back(
            fmt::format("{}{} times", finding.countIsExact ? "" : "at least ", finding.count));
    return details.empty() ? text : fmt::format("{} ({})", text, join(details, "; "));
}

std::string sampleText(const Sample& sample, unsigned dimensions)
{
    if (!sample.hasIds)
        return "the value as " + valuesText(sample.values);
    return fmt::format("work-item {} (local {}, group {}){}{}", idText(sample.globalId, dimensions),
                       idText(sample.localId, dimensions), idText(sample.groupId, dimensions),
                       sample.values.empty() ? "" : ": ", valuesText(sample.values));
}

} // namespace clyde
