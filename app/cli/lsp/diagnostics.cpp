#include "cli/lsp/diagnostics.h"

#include "data/launches/launch_file.h"
#include "model/text.h"

#include <climits>

namespace clyde::lsp {
namespace {

constexpr int errorSeverity = 1;
constexpr int warningSeverity = 2;
constexpr int hintSeverity = 4;
/// Editors fade such text.
constexpr int unnecessaryTag = 1;
constexpr std::size_t samplesShown = 3;

std::vector<Finding> mistakesInLaunch(const std::string& path, const std::string& text)
{
    // Other tools have TOML files too.
    if (!looksLikeLaunchFile(path))
        return {};
    try {
        return parseLaunch(text, path).warnings;
    } catch (const Refusal& refusal) {
        return {refusal.finding};
    }
}

} // namespace

void Diagnostics::takeRun(const Report& report, const Location& home)
{
    ofRun_ = report.findings;
    for (const Note& note : report.checking.unchecked)
        ofRun_.push_back(
            {FindingKind::Build, "not checked: " + note.message, note.where, Severity::Warning});
    filesOfRun_ = {home.file};
    for (Finding& finding : ofRun_) {
        if (finding.where.file.empty())
            finding.where = home;
        finding.where.file = canonicalPath(finding.where.file);
        filesOfRun_.insert(finding.where.file);
    }
    for (const auto& [file, text] : report.program.sources)
        filesOfRun_.insert(canonicalPath(file));
}

void Diagnostics::noteEdit(const std::string& path)
{
    // The editor moves its copy with the text, so the same ones are news too.
    published_[path] = nullptr;
    if (filesOfRun_.contains(path))
        ofRun_.clear();
}

Json Diagnostics::diagnosticOf(const Finding& finding, const char* source)
{
    Documents& documents = workspace_.documents;
    std::vector<std::string> lines{headline(finding)};
    for (std::size_t i = 0; i < std::min(finding.samples.size(), samplesShown); ++i)
        lines.push_back(sampleText(finding.samples[i], finding.dimensions));
    if (finding.frame)
        lines.push_back("in frame " + std::to_string(*finding.frame));
    lines.push_back(finding.advice);
    Json related = Json::array();
    for (const Note& note : finding.related)
        if (note.where.line > 0)
            related.push_back(
                {{"location", documents.locationOf(note.where)}, {"message", note.message}});
    const Location& where = finding.where;
    const auto [begin, end] = documents.textOf(where.file).spanAt(where.line, where.column);
    return {{"range", documents.rangeOf(where.file, begin, end)},
            {"severity", finding.severity == Severity::Error ? errorSeverity : warningSeverity},
            {"code", nameOf(finding.kind)},
            {"source", source},
            {"message", trim(join(lines, "\n"))},
            {"relatedInformation", related}};
}

Json Diagnostics::readingOf(const std::string& path)
{
    Json all = Json::array();
    if (isLaunchFileName(path)) {
        for (Finding& finding : mistakesInLaunch(path, workspace_.documents.textOf(path).text())) {
            finding.where.file = path;
            all.push_back(diagnosticOf(finding, "clyde"));
        }
        return all;
    }
    const Assistance help = workspace_.assistance(path);
    for (const Finding& finding : help.ownFindings(workspace_.read(path).diagnosis.findings))
        all.push_back(diagnosticOf(finding, "clyde"));
    if (const auto own = help.index.files.find(help.file); own != help.index.files.end())
        for (const auto& [first, last] : own->second.skipped)
            all.push_back(
                {{"range", workspace_.documents.rangeOf(path, help.text.offsetOf(first, 1),
                                                        help.text.offsetOf(last, UINT_MAX))},
                 {"severity", hintSeverity},
                 {"code", "inactive"},
                 {"source", "clyde"},
                 {"message", "left out, with this launch's defines on this device"},
                 {"tags", Json::array({unnecessaryTag})}});
    return all;
}

void Diagnostics::publish()
{
    std::map<std::string, Json> now;
    for (const auto& [path, old] : published_)
        now[path] = Json::array();
    for (const auto& [path, text] : workspace_.documents.texts())
        now[path] = readingOf(path);
    for (const Finding& finding : ofRun_) {
        Json& all = now[finding.where.file];
        Json diagnostic = diagnosticOf(finding, "clyde");
        if (std::find(all.begin(), all.end(), diagnostic) == all.end())
            all.push_back(diagnosticOf(finding, "clyde run"));
    }
    for (const auto& [path, all] : now)
        if (published_[path] != all)
            notify("textDocument/publishDiagnostics",
                   {{"uri", workspace_.documents.uriOf(path)}, {"diagnostics", all}});
    published_ = std::move(now);
}

} // namespace clyde::lsp
