#include "cli/reports/sarif_report.h"

#include "cli/reports/saving.h"
#include "model/text.h"
#include "os/files.h"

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

Sarif resultOf(const Report& report, const Finding& finding)
{
    Sarif result = resultOf(
        report, nameOf(finding.kind), finding.severity == Severity::Error ? "error" : "warning",
        headline(finding) + (finding.advice.empty() ? "" : "\n" + finding.advice), finding.where);
    result["occurrenceCount"] = std::max<std::uint64_t>(finding.count, 1);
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

std::string sarifText(const Report& report)
{
    Sarif results = Sarif::array();
    for (const Finding& finding : report.findings)
        results.push_back(resultOf(report, finding));
    for (const Finding& finding : report.excused.silenced) {
        results.push_back(resultOf(report, finding));
        results.back()["suppressions"] = {{{"kind", "inSource"}}};
    }
    for (const Note& note : report.checking.unchecked)
        results.push_back(
            resultOf(report, "unchecked", "note", "Not checked: " + note.message, note.where));
    Sarif rules{{{"id", "unchecked"}}};
    for (const std::string& kind : findingKindNames())
        rules.push_back({{"id", kind}});
    const Sarif run{
        {"tool", {{"driver", {{"name", "Clyde"}, {"version", CLYDE_VERSION}, {"rules", rules}}}}},
        {"invocations", {{{"executionSuccessful", report.status() != Status::Error}}}},
        {"columnKind", "unicodeCodePoints"},
        {"results", results}};
    return Sarif{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Sarif::array({run})}}
               .dump(2, ' ', false, Sarif::error_handler_t::replace) +
           "\n";
}

} // namespace

void writeSarifIfAsked(Report& report, const std::string& path)
{
    if (!path.empty())
        writeOrReport(report, [&] { os::writeFile(path, sarifText(report)); });
}

} // namespace clyde
