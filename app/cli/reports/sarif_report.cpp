#include "cli/reports/sarif_report.h"

#include "cli/reports/saving.h"
#include "decode/fingerprint.h"
#include "hosts/capture.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

using Sarif = nlohmann::ordered_json;

std::string percentEncoded(const std::string& path)
{
    std::string uri;
    for (const char c : path)
        uri += static_cast<unsigned char>(c) < 0x80 &&
                       (std::isalnum(c) != 0 || contains("/._-~", {&c, 1}))
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return uri;
}

/// Relative to the working directory if it is below it, since code scanning starts at a checkout.
Sarif artifactOf(const std::string& file)
{
    const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
    const std::string near = whole.lexically_relative(std::filesystem::current_path());
    if (const std::string copy = whole.lexically_relative(programCacheFolder());
        !copy.starts_with(".."))
        return {{"uri", percentEncoded(copy)}, {"uriBaseId", "CLYDE_PROGRAMS"}};
    // A capture that is replayed gets a folder with a new name in each run.
    if (const std::string copy = whole.lexically_relative(os::userCacheFolder("checks"));
        !copy.empty() && !copy.starts_with(".."))
        return {{"uri", percentEncoded(copy.substr(copy.find('/') + 1))},
                {"uriBaseId", "CLYDE_CAPTURE"}};
    if (near.starts_with(".."))
        return {{"uri", "file://" + percentEncoded(whole)}};
    return {{"uri", percentEncoded(near)}, {"uriBaseId", "%SRCROOT%"}};
}

Sarif locationOf(const Report& report, const Location& where)
{
    Sarif physical{{"artifactLocation", artifactOf(where.file)}};
    if (where.line > 0)
        physical["region"]["startLine"] = where.line;
    if (where.line > 0 && where.column > 0) {
        // Ours count bytes.
        const auto source = report.program.sources.find(where.file);
        const std::string_view before =
            source == report.program.sources.end()
                ? ""
                : lineOf(source->second, where.line).substr(0, where.column - 1);
        physical["region"]["startColumn"] =
            where.column -
            std::ranges::count_if(before, [](unsigned char c) { return (c & 0xC0U) == 0x80U; });
    }
    // A reader may not have the file, if it is a copy of what a program has pasted together.
    if (where.line > 0 && report.program.sources.contains(where.file))
        physical["contextRegion"] = {
            {"startLine", where.line},
            {"snippet",
             {{"text", lineOf(report.program.sources.at(where.file), where.line).substr(0, 400)}}}};
    return {{"physicalLocation", physical}};
}

/// In a message, `[text](1)` is a link and `{0}` a placeholder.
Sarif messageOf(std::string text)
{
    text = replaceAll(replaceAll(std::move(text), "{", "{{"), "}", "}}");
    return {{"text", replaceAll(std::move(text), "](", "\\](")}};
}

Sarif resultOf(const Report& report, const std::string& rule, const std::string& level,
               const std::string& text, const Location& where)
{
    Sarif result{{"ruleId", rule}, {"level", level}, {"message", messageOf(text)}};
    // SARIF wants this on every result, if any is suppressed.
    result["suppressions"] = Sarif::array();
    if (!where.file.empty())
        result["locations"].push_back(locationOf(report, where));
    else if (!report.program.sources.empty()) // Code scanning refuses a result that is in no file.
        result["locations"].push_back(locationOf(
            report, {report.program.kernels.empty() ? report.program.sources.begin()->first
                                                    : report.program.kernels[0].where.file}));
    return result;
}

Sarif stackOf(const Report& report, const std::vector<HostFrame>& stack, const std::string& title)
{
    Sarif frames = Sarif::array();
    for (const HostFrame& frame : stack) {
        Sarif location = frame.line != 0 ? locationOf(report, {frame.file, frame.line}) : Sarif();
        location["message"] = messageOf(frame.function.empty() ? "?" : frame.function);
        frames.push_back({{"location", location}, {"module", frame.module}});
    }
    return {{"message", messageOf(title)}, {"frames", frames}};
}

/// `seen` counts each fingerprint, since two lines of one function may have the same text.
Sarif resultOf(const Report& report, const Finding& finding, std::map<std::string, unsigned>& seen)
{
    Sarif result = resultOf(
        report, nameOf(finding.kind), finding.severity == Severity::Error ? "error" : "warning",
        headline(finding) + (finding.advice.empty() ? "" : "\n" + finding.advice), finding.where);
    result["occurrenceCount"] = std::max<std::uint64_t>(finding.count, 1);
    const std::string print = fingerprintOf(finding, report);
    result["partialFingerprints"]["clydeSite/v1"] = fmt::format("{}:{}", print, ++seen[print]);
    const HostLaunch launch = finding.launch.value_or(HostLaunch());
    if (!launch.stack.empty())
        result["stacks"].push_back(
            stackOf(report, launch.stack,
                    traitsOf(finding.kind).isOfHost
                        ? "The call"
                        : fmt::format("Launch {} of {}", launch.number, launch.kernel)));
    for (std::size_t i = 0; i < launch.relatedStacks.size(); ++i)
        result["stacks"].push_back(
            stackOf(report, launch.relatedStacks[i], finding.related.at(i).message));
    for (const Note& note : finding.related) {
        if (note.where.file.empty())
            continue;
        Sarif related = locationOf(report, note.where);
        related["id"] = result["relatedLocations"].size();
        related["message"] = messageOf(note.message);
        result["relatedLocations"].push_back(related);
    }
    return result;
}

Sarif invocationOf(const Report& report, const Capture* program)
{
    Sarif invocation{{"executionSuccessful", report.status() != Status::Error &&
                                                 (program == nullptr || program->exitStatus == 0)}};
    if (program != nullptr)
        invocation.update({{"commandLine", shellLine(program->command)},
                           {"exitCode", program->exitStatus},
                           {"exitCodeDescription", program->ending}});
    return invocation;
}

std::string sarifText(const Report& report, const Capture* program)
{
    Sarif results = Sarif::array();
    std::map<std::string, unsigned> seen;
    for (const Finding& finding : report.findings)
        results.push_back(resultOf(report, finding, seen));
    for (const auto& [findings, kind] : {std::pair(&report.excused.silenced, "inSource"),
                                         std::pair(&report.excused.known, "external")}) {
        for (const Finding& finding : *findings) {
            results.push_back(resultOf(report, finding, seen));
            results.back()["suppressions"] = {{{"kind", kind}}};
        }
    }
    for (const Note& note : report.checking.unchecked)
        results.push_back(
            resultOf(report, "unchecked", "note", "Not checked: " + note.message, note.where));
    Sarif rules{{{"id", "unchecked"}}};
    for (const std::string& kind : findingKindNames())
        rules.push_back({{"id", kind}});
    const Sarif run{
        {"tool", {{"driver", {{"name", "Clyde"}, {"version", CLYDE_VERSION}, {"rules", rules}}}}},
        {"invocations", Sarif::array({invocationOf(report, program)})},
        {"columnKind", "unicodeCodePoints"},
        {"results", results}};
    return Sarif{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Sarif::array({run})}}
               .dump(2, ' ', false, Sarif::error_handler_t::replace) +
           "\n";
}

} // namespace

void writeSarifIfAsked(Report& report, const std::string& path, const Capture* program)
{
    if (!path.empty())
        writeOrReport(report, [&] { os::writeFile(path, sarifText(report, program)); });
}

} // namespace clyde
