#include "cli/reports/junit_report.h"

#include "cli/reports/text_report.h"
#include "hosts/check/program_check.h"
#include "model/encoding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <pugixml.hpp>
#include <sstream>

namespace clyde {
namespace {

/// XML has no way to write most control characters, U+FFFE and U+FFFF, nor bytes that are not text.
std::string xmlText(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    text = decodeText("?" + text).value_or(DecodedText{"?"}).utf8.substr(1);
    return replaceAll(replaceAll(std::move(text), "\uFFFE", "?"), "\uFFFF", "?");
}

void addTestCase(pugi::xml_node suite, const TestResult& result)
{
    const Report& report = result.report;
    const std::string device =
        report.device ? report.device->id() + " " + report.device->name : "clyde";
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("name") = xmlText(result.file).c_str();
    test.append_attribute("classname") = xmlText(device).c_str();
    test.append_attribute("time") = fmt::format("{:.3f}", result.seconds).c_str();

    const auto error = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
    if (error != report.findings.end()) {
        pugi::xml_node failure =
            test.append_child(report.status() == Status::Error ? "error" : "failure");
        failure.append_attribute("type") = nameOf(error->kind).c_str();
        failure.append_attribute("message") = xmlText(headline(*error)).c_str();
        failure.text() = xmlText(findingsText(report)).c_str();
    }
    if (error == report.findings.end() && !result.skipped.empty())
        test.append_child("skipped").append_attribute("message") = xmlText(result.skipped).c_str();
    if (!report.printed.empty())
        test.append_child("system-out").text() = xmlText(report.printed).c_str();
}

} // namespace

std::string junitXml(const std::vector<TestResult>& results)
{
    const auto countOf = [&](Status status) {
        return std::ranges::count_if(
            results, [&](const TestResult& r) { return r.report.status() == status; });
    };
    pugi::xml_document document;
    document.append_child(pugi::node_declaration).append_attribute("version") = "1.0";
    document.first_child().append_attribute("encoding") = "UTF-8";
    pugi::xml_node all = document.append_child("testsuites");
    pugi::xml_node suite = all.append_child("testsuite");
    suite.append_attribute("name") = "clyde";
    for (pugi::xml_node node : {all, suite}) {
        node.append_attribute("tests") = results.size();
        node.append_attribute("failures") = countOf(Status::Findings);
        node.append_attribute("errors") = countOf(Status::Error);
    }
    for (const TestResult& result : results)
        addTestCase(suite, result);

    std::ostringstream xml;
    document.save(xml, "  ");
    return std::move(xml).str();
}

std::string junitXml(const ProgramCheck& check)
{
    const Capture& capture = check.capture;
    const auto resultFor = [&](const std::string& name, const std::string& kernel) {
        TestResult result{name, {.device = check.report.device, .steps = check.report.steps}};
        for (const Finding& finding : check.report.findings)
            if ((finding.launch && !traitsOf(finding.kind).isOfHost ? finding.launch->kernel
                                                                    : "") == kernel)
                result.report.findings.push_back(finding);
        return result;
    };
    std::vector<TestResult> results{resultFor(shellLine(capture.command), "")};
    if (capture.exitStatus != 0 || check.report.failsStrictly)
        results[0].report.findings.push_back(
            {FindingKind::Crash, capture.exitStatus != 0
                                     ? "The program ended with " + capture.ending
                                     : "Some launches could not be checked"});
    results[0].report.checking.unchecked = check.report.checking.unchecked;
    for (const auto& [kernel, count] : capture.launchCounts) {
        results.push_back(resultFor(kernel, kernel));
        if (!capture.checkedCounts.contains(kernel) || capture.checkedCounts.at(kernel) == 0)
            results.back().skipped = "None of its launches was checked";
    }
    return junitXml(results);
}

} // namespace clyde
