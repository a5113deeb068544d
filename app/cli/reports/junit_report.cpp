#include "cli/reports/junit_report.h"

#include "cli/reports/text_report.h"
#include "model/encoding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// XML has no way to write most control characters, nor bytes that are not text.
std::string escapedXml(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    text = decodeText("?" + text).value_or(DecodedText{"?"}).utf8.substr(1);
    for (const auto& [from, to] :
         {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
        text = replaceAll(std::move(text), from, to);
    return text;
}

std::string testCaseXml(const TestResult& result)
{
    const Report& report = result.report;
    std::string xml = fmt::format(
        "    <testcase name=\"{}\" classname=\"{}\" time=\"{:.3f}\">\n", escapedXml(result.file),
        escapedXml(report.device ? report.device->id() + " " + report.device->name : "clyde"),
        result.seconds);
    const auto error = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
    if (error != report.findings.end())
        xml +=
            fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                        report.status() == Status::Error ? "error" : "failure", nameOf(error->kind),
                        escapedXml(headline(*error)), escapedXml(findingsText(report)));
    if (!report.printed.empty())
        xml += fmt::format("      <system-out>{}</system-out>\n", escapedXml(report.printed));
    return xml + "    </testcase>\n";
}

} // namespace

std::string junitXml(const std::vector<TestResult>& results)
{
    const auto countOf = [&](Status status) {
        return std::ranges::count_if(
            results, [&](const TestResult& r) { return r.report.status() == status; });
    };
    const std::string counts =
        fmt::format(R"(tests="{}" failures="{}" errors="{}")", results.size(),
                    countOf(Status::Findings), countOf(Status::Error));
    std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                                  "  <testsuite name=\"clyde\" {0}>\n",
                                  counts);
    for (const TestResult& result : results)
        xml += testCaseXml(result);
    return xml + "  </testsuite>\n</testsuites>\n";
}

} // namespace clyde
