#include "checks/bounds/bounds_table.h"
#include "log/wording.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// What one failure of an access did.
struct BadAccess {
    std::string message;
    std::string object;
    Number index;
    bool isArgument = false;
    /// Set if it went past the end of an object with this many elements.
    std::optional<std::uint64_t> length;
    std::string advice;
};

std::int64_t flooredQuotient(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b < 0 ? 1 : 0);
}

BadAccess describePointerAccess(const Site& site, const AccessDetail& detail,
                                const MemoryObjects& objects, std::span<const NamedValue> values)
{
    const auto identity =
        std::min<std::size_t>(integerOf<std::uint64_t>(values[0]), objects.size() - 1);
    const MemoryObject& object = objects[identity];
    const auto offset = integerOf<std::int64_t>(values[1]);
    const auto size = integerOf<std::uint64_t>(values[2]);
    const auto accessed = integerOf<std::uint64_t>(values[3]);
    const auto elementSize = static_cast<std::int64_t>(object.elementSize);
    const std::int64_t first = flooredQuotient(offset, elementSize);

    if (identity == wildObject)
        return {fmt::format("{} of `{}`, whose pointer is not into any buffer", nameOf(site.access),
                            site.text)};
    if (identity == nullObject)
        return {fmt::format("{} of `{}`, through a null pointer", nameOf(site.access), site.text)};
    BadAccess bad{"", object.name, first, object.isArgument};
    if (size == 0) {
        bad.message = fmt::format("{0} of {1}[{2}], but {1} is a null pointer", nameOf(site.access),
                                  object.name, first);
        return bad;
    }
    if (offset >= 0 && accessed <= size && static_cast<std::uint64_t>(offset) <= size - accessed) {
        bad.message =
            fmt::format("misaligned {} of `{}`: it is at byte {} of {}, and needs a multiple of {}",
                        nameOf(site.access), site.text, offset, object.name, detail.alignment);
        if (static_cast<std::uint64_t>(offset) % detail.alignment == 0)
            bad.message =
                fmt::format("misaligned {} of `{}`: it needs a multiple of {} bytes, and {} does "
                            "not start at one",
                            nameOf(site.access), site.text, detail.alignment, object.name);
        bad.advice = "vloadn and vstoren need only the alignment of one lane.";
        return bad;
    }
    const auto span =
        static_cast<std::int64_t>(std::clamp<std::uint64_t>(accessed, 1, INT64_MAX / 4));
    const std::int64_t last =
        flooredQuotient(std::min(offset, INT64_MAX / 2) + span - 1, elementSize);
    bad.length = size / object.elementSize;
    bad.message =
        fmt::format("{0} of {1}[{2}{3}], but {1} has {4}", nameOf(site.access), object.name, first,
                    last > first ? fmt::format("..{}", last) : "", counted(*bad.length, "element"));
    if (offset < 0)
        bad.length.reset();
    return bad;
}

BadAccess describeAccess(const Site& site, const AccessDetail& detail, const MemoryObjects& objects,
                         const Sample& sample)
{
    for (std::size_t i = 0; i < detail.arrays.size(); ++i) {
        const IndexedArray& array = detail.arrays[i];
        const Number& index = sample.values[i].lanes[0];
        const bool isLast = i + 1 == detail.arrays.size() && detail.elementSize == 0;
        if (isLast || integerOf<std::uint64_t>(sample.values[i]) >= array.length)
            return {fmt::format("{0} of {1}[{2}], but {1} has {3}", nameOf(site.access), array.text,
                                toText(index), counted(array.length, "element")),
                    array.name, index};
    }
    return describePointerAccess(site, detail, objects,
                                 std::span(sample.values).subspan(detail.arrays.size()));
}

std::string adviceFor(const BadAccess& bad, const AccessDetail& detail, const StepReport& step)
{
    const auto argument = std::ranges::find(step.arguments, bad.object, &ArgumentReport::name);
    if (!bad.length || !bad.isArgument || argument == step.arguments.end() || !step.range)
        return bad.advice;
    std::string advice;
    if (detail.unguardedAxis >= 0 && detail.unguardedAxis < 3) {
        const std::uint64_t global =
            step.range->global.at(static_cast<std::size_t>(detail.unguardedAxis));
        if (global > *bad.length)
            advice =
                fmt::format("The global size is {}, larger than {}, and there is no guard: add "
                            "`if (i < n)`, or make the buffer larger. ",
                            global, bad.object);
    }
    // One that has taken the launch file's buffer of its name has the size that the user gave.
    if (argument->isGuess && argument->spec != argument->name)
        advice +=
            fmt::format("The size of {} was only a guess, {}: give it if the kernel needs more.",
                        bad.object, argument->spec);
    return std::string(trim(advice));
}

} // namespace

template <>
Finding findingOf<Pass::Bounds>(const SiteFailures& failures, const SiteTable& table,
                                const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    const auto detail = unpacked<AccessDetail>(site.detail);
    const auto objects = unpacked<MemoryObjects>(table.ofPasses.at(Pass::Bounds));
    const BadAccess first = describeAccess(site, detail, objects, finding.samples[0]);
    finding.message = first.message;
    finding.buffer = first.object;
    finding.advice = adviceFor(first, detail, step);
    if (first.isArgument)
        finding.element = std::get<std::int64_t>(first.index);
    for (Sample& sample : finding.samples) {
        const BadAccess bad = describeAccess(site, detail, objects, sample);
        sample.values.clear();
        if (!bad.object.empty())
            sample.values.push_back(
                {bad.object == first.object ? "index" : "index in " + bad.object, {bad.index}});
    }
    return finding;
}

} // namespace clyde
