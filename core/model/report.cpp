#include "model/report.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

Status Report::status() const
{
    Status status = wasStopped ? Status::Error : Status::Ok;
    for (const Finding& finding : findings)
        if (finding.severity == Severity::Error && status != Status::Error)
            status = traitsOf(finding.kind).preventsRun ? Status::Error : Status::Findings;
    return status == Status::Ok && failsStrictly ? Status::Findings : status;
}

const BufferReport* Report::buffer(std::string_view name) const
{
    const auto named = [&](std::string_view bufferName) {
        const auto found = std::ranges::find(buffers, bufferName, &BufferReport::name);
        return found == buffers.end() ? nullptr : &*found;
    };
    if (const BufferReport* found = named(name))
        return found;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step)
        for (const ArgumentReport& argument : step->arguments)
            if (argument.name == name && !argument.buffer.empty())
                return named(argument.buffer);
    return nullptr;
}

std::string Match::text() const
{
    if (largestError == 0)
        return buffer + " matches exactly";
    return fmt::format("{} matches, largest error {}", buffer,
                       replaceAll(fmt::format("{:.2g}", largestError), "e-0", "e-"));
}

std::string_view nameOf(Status status)
{
    if (status == Status::Ok)
        return "ok";
    return status == Status::Findings ? "findings" : "error";
}

std::string stepTitle(const Report& report, unsigned step)
{
    return fmt::format("step {}, {}", step + 1, report.steps.at(step).kernel);
}

std::string whenText(const Report& report, const Finding& finding)
{
    std::vector<std::string> parts;
    if (finding.frame)
        parts.push_back(fmt::format("frame {}", *finding.frame));
    if (finding.step && report.steps.size() > 1 && !finding.launch)
        parts.push_back(stepTitle(report, *finding.step));
    return parts.empty() ? "" : " [" + join(parts, ", ") + "]";
}

std::string rangeText(const StepReport& step)
{
    const NDRange range = step.range.value_or(NDRange());
    std::string text =
        fmt::format("global {}{}, local {}{}", sizeText(range.global, range.dimensions),
                    step.globalIsGuess ? " (a guess)" : "",
                    range.local ? sizeText(*range.local, range.dimensions) : "automatic",
                    step.localIsGuess ? " (a guess)" : "");
    if (range.offset != Size3{})
        text += ", offset " + sizeText(range.offset, range.dimensions);
    return step.repeat > 1 ? fmt::format("{}, {} times", text, step.repeat) : text;
}

std::string argumentsText(const StepReport& step)
{
    return join(mapped(step.arguments,
                       [](const ArgumentReport& argument) {
                           return argument.name + " = " + excerpt(argument.spec);
                       }),
                ", ");
}

std::string outcomeText(const Report& report, const OutcomeWords& words)
{
    if (report.answers.tuning)
        return (report.wasStopped ? "Stopped. " : "") + report.answers.tuning->outcomeText();
    if (report.wasStopped)
        return "Stopped.";
    const auto errors = static_cast<std::uint64_t>(
        std::ranges::count(report.findings, Severity::Error, &Finding::severity));
    std::string found = errors == 0 ? words.noErrors : counted(errors, "error");
    if (report.status() == Status::Error && !report.timings)
        return fmt::format("Could not run: {}.", found);
    if (const auto& frames = report.frames; frames && frames->playedFrom == frames->current)
        found += " in frame " + groupedDigits(frames->current);
    else if (frames && frames->playedFrom)
        found += fmt::format(" in frames {} to {}", groupedDigits(*frames->playedFrom),
                             groupedDigits(frames->current));
    else if (frames && frames->run == frames->asked)
        found += " in " + counted(frames->run, "frame");
    else if (frames && frames->run > 0)
        found += fmt::format(", so the run ended after {} of {}", groupedDigits(frames->run),
                             counted(frames->asked, "frame"));
    if (report.answers.profile && errors == 0)
        return fmt::format("Profiled without checks: the median{} is {}.",
                           report.frames ? fmt::format(" of frame {}", report.frames->current) : "",
                           durationText(report.answers.profile->times.median()));
    if (report.checking.checks.empty())
        return found + ". " + words.noChecks;
    return fmt::format("{}. Checked: {}{}.{}", found, join(namesOf(report.checking.checks), ", "),
                       report.checking.unchecked.empty()
                           ? ""
                           : ", but for " + counted(report.checking.unchecked.size(), "place"),
                       report.excused.silenced.empty()
                           ? ""
                           : " Silenced: " + counted(report.excused.silenced.size(), "finding") +
                                 ".");
}

std::string timingsText(const Timings& timings)
{
    if (!timings.areKnown())
        return fmt::format(
            "Build {:.0f} ms. The kernel's time is not known, since the driver tells none",
            timings.buildMs);
    return fmt::format("Build {:.0f} ms, upload {:.3f} ms, kernel {:.3f} ms, download {:.3f} ms",
                       timings.buildMs, timings.uploadMs, timings.kernelMs, timings.downloadMs);
}

} // namespace clyde
