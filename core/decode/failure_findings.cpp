#include "decode/failure_findings.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

template <typename Integer>
Integer integerOf(const NamedValue& value)
{
    return std::visit([](auto number) { return static_cast<Integer>(number); }, value.lanes.at(0));
}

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

BadAccess describePointerAccess(const Site& site, const SiteTable& table,
                                std::span<const NamedValue> values)
{
    const auto identity =
        std::min<std::size_t>(integerOf<std::uint64_t>(values[0]), table.objects.size() - 1);
    const MemoryObject& object = table.objects[identity];
    const auto offset = integerOf<std::int64_t>(values[1]);
    const auto size = integerOf<std::uint64_t>(values[2]);
    const auto accessed = integerOf<std::uint64_t>(values[3]);
    const auto elementSize = static_cast<std::int64_t>(object.elementSize);
    const std::int64_t first = flooredQuotient(offset, elementSize);

    if (identity == wildObject)
        return {
            fmt::format("{} of `{}`, whose pointer is not into any buffer", site.verb, site.text)};
    if (identity == nullObject)
        return {fmt::format("{} of `{}`, through a null pointer", site.verb, site.text)};
    BadAccess bad{"", object.name, first, object.isArgument};
    if (size == 0) {
        bad.message = fmt::format("{0} of {1}[{2}], but {1} is a null pointer", site.verb,
                                  object.name, first);
        return bad;
    }
    if (offset >= 0 && accessed <= size && static_cast<std::uint64_t>(offset) <= size - accessed) {
        bad.message =
            fmt::format("misaligned {} of `{}`: it is at byte {} of {}, and needs a multiple of {}",
                        site.verb, site.text, offset, object.name, site.alignment);
        bad.advice = "vloadn and vstoren need only the alignment of one lane.";
        return bad;
    }
    const auto span =
        static_cast<std::int64_t>(std::clamp<std::uint64_t>(accessed, 1, INT64_MAX / 4));
    const std::int64_t last =
        flooredQuotient(std::min(offset, INT64_MAX / 2) + span - 1, elementSize);
    bad.length = size / object.elementSize;
    bad.message =
        fmt::format("{0} of {1}[{2}{3}], but {1} has {4}", site.verb, object.name, first,
                    last > first ? fmt::format("..{}", last) : "", counted(*bad.length, "element"));
    if (offset < 0)
        bad.length.reset();
    return bad;
}

BadAccess describeAccess(const Site& site, const SiteTable& table, const Sample& sample)
{
    for (std::size_t i = 0; i < site.arrays.size(); ++i) {
        const IndexedArray& array = site.arrays[i];
        const Number& index = sample.values[i].lanes[0];
        const bool isLast = i + 1 == site.arrays.size() && site.elementSize == 0;
        if (isLast || integerOf<std::uint64_t>(sample.values[i]) >= array.length)
            return {fmt::format("{0} of {1}[{2}], but {1} has {3}", site.verb, array.text,
                                toText(index), counted(array.length, "element")),
                    array.name, index};
    }
    return describePointerAccess(site, table, std::span(sample.values).subspan(site.arrays.size()));
}

std::string adviceFor(const BadAccess& bad, const Site& site, const StepReport& step)
{
    const auto argument = std::ranges::find(step.arguments, bad.object, &ArgumentReport::name);
    if (!bad.length || !bad.isArgument || argument == step.arguments.end() || !step.range)
        return bad.advice;
    std::string advice;
    if (site.unguardedAxis >= 0 && site.unguardedAxis < 3) {
        const std::uint64_t global =
            step.range->global.at(static_cast<std::size_t>(site.unguardedAxis));
        if (global > *bad.length)
            advice =
                fmt::format("The global size is {}, larger than {}, and there is no guard: add "
                            "`if (i < n)`, or make the buffer larger. ",
                            global, bad.object);
    }
    if (argument->isGuess)
        advice +=
            fmt::format("The size of {} was only a guess, {}: give it if the kernel needs more.",
                        bad.object, argument->spec);
    return std::string(trim(advice));
}

void describeAccesses(Finding& finding, const Site& site, const SiteTable& table,
                      const StepReport& step)
{
    const BadAccess first = describeAccess(site, table, finding.samples[0]);
    finding.kind = FindingKind::OutOfBounds;
    finding.message = first.message;
    finding.buffer = first.object;
    finding.advice = adviceFor(first, site, step);
    if (first.isArgument)
        finding.element = std::get<std::int64_t>(first.index);
    for (Sample& sample : finding.samples) {
        const BadAccess bad = describeAccess(site, table, sample);
        sample.values.clear();
        if (!bad.object.empty())
            sample.values.push_back(
                {bad.object == first.object ? "index" : "index in " + bad.object, {bad.index}});
    }
}

void describeImageAccess(Finding& finding, const Site& site)
{
    const std::size_t dimensions = site.values.size() / 2;
    std::vector<std::string> coordinates;
    Shape size;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
        coordinates.push_back(toText(finding.samples[0].values[axis].lanes[0]));
        size.push_back(integerOf<std::uint64_t>(finding.samples[0].values[dimensions + axis]));
    }
    finding.kind = FindingKind::OutOfBounds;
    finding.buffer = site.variable;
    finding.message = fmt::format("{0} of {1} at ({2}), but {1} is {3} pixels", site.verb,
                                  site.variable, join(coordinates, ", "), shapeText(size));
    if (site.verb == "read")
        finding.advice = "A sampler with CLK_ADDRESS_CLAMP_TO_EDGE makes such a read defined.";
    for (Sample& sample : finding.samples)
        sample.values.resize(dimensions);
}

void describeDivision(Finding& finding, const Site& site)
{
    const auto& divisor = finding.samples[0].values[1].lanes;
    const bool isZero =
        std::ranges::any_of(divisor, [](const Number& n) { return toDouble(n) == 0; });
    finding.kind = FindingKind::DivisionByZero;
    finding.message =
        isZero
            ? fmt::format("integer division by zero in `{}`", site.text)
            : fmt::format("`{}` overflows: it divides the most negative integer by -1", site.text);
    for (Sample& sample : finding.samples)
        std::erase_if(sample.values,
                      [](const NamedValue& value) { return parseNumber(value.name).has_value(); });
}

void describeNan(Finding& finding, const Site& site)
{
    const auto& result = finding.samples[0].values.back().lanes;
    const bool isNan =
        std::ranges::any_of(result, [](const Number& n) { return std::isnan(toDouble(n)); });
    finding.kind = FindingKind::Nan;
    finding.buffer = site.variable;
    finding.message =
        fmt::format("`{}` gives {} from finite operands", site.text, isNan ? "NaN" : "infinity");
}

LoopVerdict verdictOf(const Sample& sample)
{
    return static_cast<LoopVerdict>(integerOf<int>(sample.values.at(0)));
}

void describeLoop(Finding& finding, const Site& site)
{
    static const std::map<LoopVerdict, std::string_view> reasons{
        {LoopVerdict::Repeats, "does not end: all that its exits depend on repeats"},
        {LoopVerdict::Waits, "does not end: it waits for a value that no work-item changes"},
        {LoopVerdict::NeverFalse,
         "does not end: its condition is true for every value of the type"},
        {LoopVerdict::StepsOver,
         "does not end: its counter steps over the value that would end it"},
        {LoopVerdict::MovesAway, "does not end: its counter moves away from the bound"},
    };
    const auto reason = reasons.find(verdictOf(finding.samples[0]));
    finding.kind = FindingKind::Timeout;
    finding.count = finding.samples.size();
    finding.countIsExact = false;
    finding.message = fmt::format(
        "the loop{} {}", site.text.empty() ? "" : " on `" + site.text + "`",
        reason != reasons.end() ? reason->second : "runs for more than 67 million turns");
    for (Sample& sample : finding.samples)
        sample.values.erase(sample.values.begin());
}

} // namespace

bool cannotEnd(const SiteFailures& loop)
{
    return verdictOf(loop.records.at(0).sample) != LoopVerdict::RunsLong;
}

Finding findingFor(const SiteFailures& failures, const SiteTable& table, const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding{.kind = FindingKind::Assertion,
                    .message = site.text,
                    .where = site.where,
                    .count = failures.count,
                    .countIsExact = failures.countIsExact,
                    .related = site.related,
                    .dimensions = step.range.value_or(NDRange()).dimensions};
    for (const FailureRecord& record : failures.records)
        finding.samples.push_back(record.sample);
    for (Note& caller : callersOf(table, site.function, failures.records.at(0).path))
        finding.related.push_back(std::move(caller));

    switch (site.kind) {
    case Site::Kind::Assertion:
    case Site::Kind::WatchedWrite:
        break;
    case Site::Kind::Access:
        describeAccesses(finding, site, table, step);
        break;
    case Site::Kind::ImageAccess:
        describeImageAccess(finding, site);
        break;
    case Site::Kind::Division:
        describeDivision(finding, site);
        break;
    case Site::Kind::Nan:
        describeNan(finding, site);
        break;
    case Site::Kind::Loop:
        describeLoop(finding, site);
        break;
    case Site::Kind::Race:
    case Site::Kind::UnsetRead:
        // These need the shadow's table too: see race_findings.h.
        break;
    }
    return finding;
}

} // namespace clyde
