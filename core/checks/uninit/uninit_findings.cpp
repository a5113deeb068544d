#include "checks/uninit/unset_table.h"
#include "log/wording.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

/// "tile[2][5]", or "pixel 7 of out".
std::string elementName(const UnsetTable::Object& object, std::uint64_t byte)
{
    if (object.isImage)
        return fmt::format("pixel {} of {}", byte / object.strides.at(0), object.name);
    std::string text = object.name;
    for (const std::uint64_t stride : object.strides) {
        text += fmt::format("[{}]", byte / std::max<std::uint64_t>(stride, 1));
        byte %= std::max<std::uint64_t>(stride, 1);
    }
    return text;
}

std::uint64_t elementAt(const UnsetTable::Object& object, std::uint64_t byte)
{
    return object.strides.empty() ? byte : byte / std::max<std::uint64_t>(object.strides.back(), 1);
}

/// "lanes z and w of ", or nothing if all are unset.
std::string lanesInWords(unsigned unset, unsigned lanes)
{
    std::vector<std::string> names;
    for (unsigned lane = 0; lane < lanes; ++lane)
        if ((unset >> lane & 1U) != 0)
            names.push_back(lanes <= 4 ? std::string(1, "xyzw"[lane]) : fmt::format("s{:x}", lane));
    return names.size() == lanes ? ""
                                 : fmt::format("lane{} {} of ", names.size() > 1 ? "s" : "",
                                               listInWords(names, "and"));
}

std::string adviceFor(unsigned mark, const StepReport& step)
{
    if (mark < firstPrivateMark && step.isInProgram)
        return "A new buffer holds anything. Write or fill it first, or make it with "
               "CL_MEM_COPY_HOST_PTR.";
    if (mark >= firstLocalMark)
        return "Local memory starts with whatever the last work-group left. Set it first.";
    return mark >= firstPrivateMark
               ? "A variable starts with any value. Give it one where it is declared, or on every "
                 "path to here."
               : "Write it in an earlier step, or start the buffer with values, such as zeros[N].";
}

/// A buffer has the name of its parameter as an object, and the launch's name as an origin.
bool isOrigin(const UnsetTable::Object& object, const std::string& origin, const StepReport& step)
{
    const auto argument = std::ranges::find(step.arguments, object.name, &ArgumentReport::name);
    const bool isBuffer =
        object.isShared && argument != step.arguments.end() && !argument->buffer.empty();
    return origin.empty() || origin == (isBuffer ? argument->buffer : object.name);
}

void describeValue(const UnsetUse& use, const UnsetTable& table, const StepReport& step,
                   Finding& finding)
{
    const std::vector<NamedValue>& values = finding.samples[0].values;
    const auto mark = integerOf<unsigned>(values.at(0));
    const auto found = table.origins.find(mark);
    const std::string origin = found != table.origins.end() ? found->second.name : "";
    const UnsetTable::Object* object =
        values.size() > 2 ? &table.objects.at(integerOf<std::size_t>(values[2])) : nullptr;
    const std::string lanes = lanesInWords(integerOf<unsigned>(values.at(1)), use.lanes);

    std::string cause =
        fmt::format("it comes from {}, which was not set",
                    !origin.empty() ? "`" + origin + "`"
                                    : (mark < firstPrivateMark ? "a buffer" : "a variable"));
    if (object != nullptr && isOrigin(*object, origin, step)) {
        const auto byte = integerOf<std::uint64_t>(values[3]);
        const bool isElement = !object->strides.empty();
        cause = fmt::format("nothing has {} {}{}", object->isShared ? "written" : "set", lanes,
                            isElement ? elementName(*object, byte) : "it");
    } else if (!lanes.empty()) {
        cause = lanes + cause;
    }
    finding.message =
        use.kind == UnsetUse::Kind::Output
            ? fmt::format("`{}` is stored in `{}`, but {}", finding.message, use.how, cause)
            : fmt::format("`{}` is used {}, but {}", finding.message, use.how, cause);
    finding.advice = adviceFor(mark, step);
    if (use.kind == UnsetUse::Kind::Output && mark < firstLocalMark)
        finding.severity = Severity::Warning;
    if (object != nullptr && (object->isShared || !object->strides.empty())) {
        finding.buffer = object->name;
        finding.element =
            static_cast<std::int64_t>(elementAt(*object, integerOf<std::uint64_t>(values[3])));
    } else if (mark < firstPrivateMark || mark >= firstLocalMark) {
        finding.buffer = origin;
    }
    if (!origin.empty())
        finding.related.insert(
            finding.related.begin(),
            {found->second.where,
             fmt::format(fmt::runtime(mark < firstPrivateMark
                                          ? "`{}` starts unset, and is first passed here"
                                          : "`{}` is declared here, without a value"),
                         origin)});
}

} // namespace

template <>
Finding findingOf<Pass::Uninit>(const SiteFailures& failures, const SiteTable& table,
                                const StepReport& step)
{
    const auto use = unpacked<UnsetUse>(failures.site->detail);
    const auto unset = unpacked<UnsetTable>(table.ofPasses.at(Pass::Uninit));
    Finding finding = plainFinding(failures, table, step);
    finding.seen = Seen::AtSite;
    if (use.kind == UnsetUse::Kind::MissingResult) {
        finding.message = fmt::format(
            "the result of `{}` is used, but it has ended without returning one", use.how);
        finding.advice = "Give every path through it a `return`.";
        finding.related.insert(finding.related.begin(), use.notes.begin(), use.notes.end());
    } else {
        describeValue(use, unset, step, finding);
    }
    for (Sample& sample : finding.samples) {
        const std::vector<NamedValue> values = std::exchange(sample.values, {});
        if (finding.element && values.size() > 3)
            sample.values = {{"index",
                              {elementAt(unset.objects.at(integerOf<std::size_t>(values[2])),
                                         integerOf<std::uint64_t>(values[3]))}}};
    }
    return finding;
}

} // namespace clyde
