#include "cli/reports/text_report.h"

#include "cli/reports/look_report.h"
#include "cli/reports/measure_report.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

std::string placeText(const Location& where)
{
    if (where.file.empty())
        return "clyde";
    return fmt::format("{}:{}:{}", where.file, where.line, std::max(where.column, 1U));
}

std::string sourceLineAt(const Report& report, const Location& where)
{
    if (const auto source = report.program.sources.find(where.file);
        source != report.program.sources.end())
        return std::string(lineOf(source->second, where.line));
    try {
        return std::string(lineOf(os::readTextFile(where.file).utf8, where.line));
    } catch (const Refusal&) {
        return {};
    }
}

std::string caretText(const Report& report, const Location& where)
{
    std::string line = where.line == 0 ? "" : sourceLineAt(report, where);
    if (trim(line).empty())
        return {};
    // Generated code can have a whole program on one line.
    constexpr std::size_t shown = 200;
    std::size_t column = std::min<std::size_t>(std::max(where.column, 1U) - 1, line.size());
    const std::size_t skipped = column > shown ? column - shown / 2 : 0;
    line = line.substr(skipped, shown + 20);
    std::string indent;
    for (const char c : line.substr(0, column - skipped))
        if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80U)
            indent += c == '\t' ? '\t' : ' ';
    return fmt::format("{}\n{}^\n", line, indent);
}

/// Nothing if it would only repeat the place above it.
std::string stackText(const std::vector<HostFrame>& stack, bool isPlaceShown = false)
{
    constexpr std::size_t mostFrames = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(stack.size(), mostFrames); ++i)
        text += fmt::format("  from {}\n", frameText(stack[i]));
    return isPlaceShown && stack.size() == 1 && stack[0].line != 0 ? "" : text;
}

std::string launchText(const Report& report, const Finding& finding)
{
    const HostLaunch& launch = *finding.launch;
    const StepReport& step = report.steps.at(finding.step.value_or(0));
    const HostFrame* users = usersFrameIn(launch.stack);
    const Location place = users != nullptr ? Location{users->file, users->line} : Location();
    std::string text = fmt::format("{}: note: in launch {} of `{}`: {}\n", placeText(place),
                                   launch.number, launch.kernel, rangeText(step));
    if (const std::string line = place.line == 0 ? "" : sourceLineAt(report, place);
        !trim(line).empty())
        text += line.substr(0, 220) + "\n";
    if (!step.arguments.empty())
        text += fmt::format("  with {}\n", argumentsText(step));
    text += stackText(launch.stack);
    if (!launch.command.empty())
        text += fmt::format("  To open it in the window: {}\n", launch.command);
    return text;
}

void printBuffer(const std::string& name, const Array& array)
{
    fmt::print("{}: {} of {}\n", name, shapeText(array.shape), array.element.name);
    const std::uint64_t perLine = std::max<std::uint64_t>(8 / leavesOf(array.element).size(), 1);
    const std::uint64_t rowLength = array.shape.back();
    for (std::uint64_t first = 0; first < array.count();) {
        const std::uint64_t end = std::min(first + perLine, (first / rowLength + 1) * rowLength);
        std::string line = "  " + indexText(array.shape, first);
        for (; first < end; ++first)
            line += " " + valueText(array.at(first), array.element);
        fmt::print("{}\n", line);
    }
}

} // namespace

std::string findingText(const Report& report, const Finding& finding)
{
    std::string text =
        fmt::format("{}: {}: {}", placeText(finding.where),
                    finding.severity == Severity::Error ? "error" : "warning", headline(finding));
    text += whenText(report, finding) + "\n" + caretText(report, finding.where);
    for (const Sample& sample : finding.samples)
        text += fmt::format("  {}\n", sampleText(sample, finding.dimensions));
    if (!finding.advice.empty())
        text += fmt::format("  {}\n", finding.advice);
    const bool isOfHost = traitsOf(finding.kind).isOfHost && finding.launch;
    if (isOfHost)
        text += stackText(finding.launch->stack, true);
    for (std::size_t i = 0; i < finding.related.size(); ++i) {
        const Note& note = finding.related[i];
        text += fmt::format("{}: note: {}\n{}", placeText(note.where), note.message,
                            caretText(report, note.where));
        if (isOfHost)
            text += stackText(finding.launch->relatedStacks.at(i), true);
    }
    return finding.launch && !isOfHost ? text + launchText(report, finding) : text;
}

std::string findingsText(const Report& report)
{
    std::string text;
    for (const Finding& finding : report.findings)
        text += findingText(report, finding);
    for (const Note& note : report.checking.unchecked)
        text += fmt::format("{}: note: not checked: {}\n", placeText(note.where), note.message);
    return text;
}

void printFindings(const Report& report)
{
    static_cast<void>(std::fflush(stdout));
    fmt::print(stderr, "{}", findingsText(report));
}

void printRun(const Report& report, const std::vector<std::string>& buffers)
{
    if (report.device && report.status() != Status::Error)
        fmt::print("Device {}: {}\n", report.device->id(), report.device->name);
    for (const StepReport& step : report.steps) {
        if (!step.range)
            continue;
        fmt::print("{}: {}\n", step.kernel, rangeText(step));
        for (const ArgumentReport& argument : step.arguments)
            if (argument.isGuess && argument.problem.empty())
                fmt::print("  {} = {} (a guess)\n", argument.name, argument.spec);
    }
    fmt::print("{}{}", report.printed,
               report.printed.empty() || report.printed.ends_with('\n') ? "" : "\n");
    printLooks(report);
    printFindings(report);
    if (report.answers.tuning)
        return fmt::print("{}{}", tuningText(*report.answers.tuning),
                          report.wasStopped ? "Stopped. The same command resumes.\n" : "");
    if (!report.timings)
        return;
    for (const std::string& name : buffers)
        printBuffer(name, *report.buffer(name)->after);
    if (report.answers.profile)
        return fmt::print("{}", profileText(report));
    for (const Match& match : report.matches)
        fmt::print("{}.\n", match.text());
    fmt::print("{}\n{}\n", outcomeText(report), timingsText(*report.timings));
}

void printBuild(const Report& report)
{
    printFindings(report);
    if (report.status() == Status::Error)
        return;
    for (const Signature& kernel : report.program.kernels) {
        fmt::print("{}\n", kernel.name);
        for (const Parameter& parameter : kernel.parameters)
            fmt::print("  {:<16} {}\n", parameter.name, parameter.typeName);
    }
    if (report.program.kernels.empty())
        fmt::print("It builds, and has no kernel.\n");
}

} // namespace clyde
