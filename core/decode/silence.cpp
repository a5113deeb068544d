#include "decode/silence.h"

#include "checks/races/race_findings.h"
#include "model/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

std::string_view commentIn(std::string_view line)
{
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (quote == 0 && (line.substr(i, 2) == "//" || line.substr(i, 2) == "/*"))
            return line.substr(i);
        if (quote != 0 && line[i] == '\\')
            ++i;
        else if (line[i] == quote)
            quote = 0;
        else if (quote == 0 && (line[i] == '"' || line[i] == '\''))
            quote = line[i];
    }
    return {};
}

/// The names after "clyde: ignore", parted by commas; any words after those are the user's reason.
std::vector<std::string> namesIgnoredBy(std::string_view line)
{
    std::string_view rest = commentIn(line);
    for (const std::string_view word : {"clyde:", "ignore"}) {
        const std::size_t at =
            word == "ignore" && !rest.starts_with(word) ? std::string_view::npos : rest.find(word);
        if (at == std::string_view::npos)
            return {};
        rest = trim(rest.substr(at + word.size()));
    }
    std::vector<std::string> names;
    for (bool hasMore = true; hasMore;) {
        const std::size_t end =
            std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz-_"), rest.size());
        names.emplace_back(rest.substr(0, end));
        rest = trim(rest.substr(end));
        hasMore = rest.starts_with(',');
        rest = trim(rest.substr(hasMore ? 1 : 0));
    }
    return names;
}

std::vector<ExpectedFinding> readComments(Report& report)
{
    std::vector<std::string> known = findingKindNames();
    std::erase_if(known, [](const std::string& name) {
        return !traitsOf(*findingKindNamed(name)).canBeSilenced;
    });
    std::vector<ExpectedFinding> patterns;
    for (const auto& [file, text] : report.program.sources) {
        unsigned number = 0;
        for (const std::string& line :
             contains(text, "clyde:") ? split(text, '\n') : std::vector<std::string>()) {
            ++number;
            const std::vector<std::string> names = namesIgnoredBy(line);
            for (const std::string& name : names)
                if (std::ranges::find(known, name) != known.end())
                    patterns.push_back({*findingKindNamed(name), file, number});
            if (!names.empty() && std::ranges::find(known, names[0]) == known.end())
                report.findings.push_back(
                    {.message = fmt::format("This comment ignores nothing: `{}` is no kind of "
                                            "finding that can be ignored",
                                            names[0]),
                     .where = {file, number, static_cast<unsigned>(line.rfind("clyde:")) + 1},
                     .severity = Severity::Warning,
                     .advice = suggestName(names[0], known)});
        }
    }
    return patterns;
}

} // namespace

bool matches(const ExpectedFinding& pattern, const Finding& finding, const Launch& launch)
{
    if (finding.kind != pattern.kind)
        return false;
    const std::string& file = pattern.file.empty() ? launch.source : pattern.file;
    const auto isThere = [&](const Location& where) {
        std::error_code error;
        return (pattern.line == 0 || pattern.line == where.line) &&
               (file == where.file || std::filesystem::equivalent(file, where.file, error));
    };
    return (pattern.line == 0 && pattern.file.empty()) ||
           std::ranges::any_of(placesOf(finding), isThere);
}

std::string withSilencingComment(const std::string& line, FindingKind kind)
{
    const std::string name(nameOf(kind));
    if (const std::vector<std::string> names = namesIgnoredBy(line); !names.empty()) {
        const std::size_t first =
            line.find(names[0], line.find("ignore", line.rfind("clyde:")) + 6);
        return std::string(line).insert(first, name + ", ");
    }
    const std::string code = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (code.ends_with('\\'))
        return fmt::format("{}/* clyde: ignore {} */ \\", code.substr(0, code.size() - 1), name);
    return fmt::format("{} // clyde: ignore {}", code, name);
}

void settleFindings(Report& report, const Launch& launch)
{
    std::vector<ExpectedFinding> patterns = readComments(report);
    for (const ExpectedFinding& ignored : launch.ignoredFindings) {
        if (traitsOf(ignored.kind).canBeSilenced)
            patterns.push_back(ignored);
        else
            report.findings.push_back(
                {.message = fmt::format("A finding of the kind `{}` cannot be ignored",
                                        nameOf(ignored.kind)),
                 .where = ignored.where,
                 .severity = Severity::Warning,
                 .advice = "A test can expect it, with [[expect_finding]]."});
    }
    for (Finding& finding : std::exchange(report.findings, {})) {
        if (const auto finder = traitsOf(finding.kind).finder;
            finder && launch.warningChecks.contains(*finder))
            finding.severity = Severity::Warning;
        const bool isIgnored = std::ranges::any_of(patterns, [&](const ExpectedFinding& pattern) {
            return matches(pattern, finding, launch);
        });
        (isIgnored ? report.excused.silenced : report.findings).push_back(std::move(finding));
    }
    mergeRaces(report.findings);
    // What the run has shown needs no warning that it may happen.
    std::set<Location> diverged;
    for (const Finding& finding : report.findings)
        if (finding.kind == FindingKind::BarrierDivergence && finding.severity == Severity::Error)
            diverged.insert(finding.where);
    std::erase_if(report.findings, [&](const Finding& finding) {
        return finding.kind == FindingKind::BarrierDivergence &&
               finding.severity == Severity::Warning && diverged.contains(finding.where);
    });
}

} // namespace clyde
