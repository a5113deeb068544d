#include "hosts/program_check.h"

#include "hosts/source_origins.h"
#include "model/text.h"
#include "os/system.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// Also removes all but the last few that have ended.
std::string newFolderInCache()
{
    constexpr std::size_t kept = 4;
    const std::string cache = os::userCacheFolder("checks");
    std::error_code error;
    std::vector<fs::path> old;
    for (const auto& entry : fs::directory_iterator(cache, error))
        if (fs::file_time_type::clock::now() - entry.last_write_time(error) >
            std::chrono::hours(fs::exists(entry.path() / "capture.json") ? 1 : 48))
            old.push_back(entry.path());
    std::ranges::sort(old, std::greater());
    for (std::size_t i = kept; i < old.size(); ++i)
        fs::remove_all(old[i], error);
    return fmt::format("{}/{:x}", cache,
                       std::chrono::system_clock::now().time_since_epoch().count());
}

/// Goes with all that is in it, unless its path is cleared first.
struct OwnedFolder {
    std::string path;

    ~OwnedFolder()
    {
        std::error_code error;
        if (!path.empty())
            fs::remove_all(path, error);
    }
};

/// Drivers can take seconds to start, and PoCL's first build is a slow one. A GPU is listed but not
/// opened: the program may need all of its memory, or to be its only user.
void warmUp(Session& session)
{
    const std::vector<Device> devices = session.devices().devices;
    if (std::ranges::all_of(devices, [](const Device& device) { return device.type == "cpu"; }))
        session.analyse({.source = "/empty.cl", .unsavedText = {{"/empty.cl", ""}}});
}

void addFindings(std::vector<Finding>& all, std::vector<Finding> findings, const Note& origin,
                 unsigned step)
{
    for (Finding& finding : findings) {
        const auto known = std::ranges::find_if(all, [&](const Finding& other) {
            return other.step != step && other.kind == finding.kind &&
                   other.where == finding.where && other.buffer == finding.buffer &&
                   (finding.where.line != 0 || other.message == finding.message);
        });
        if (known == all.end()) {
            finding.step = step;
            finding.related.push_back(origin);
            all.push_back(std::move(finding));
        } else if (finding.kind != FindingKind::Build) {
            known->count += finding.count;
            known->countIsExact = known->countIsExact && finding.countIsExact;
        }
    }
}

void leaveOut(Report& whole, const CapturedLaunch& entry, const std::string& reason)
{
    const Note note{{}, fmt::format("`{}`, because {}", entry.kernel, reason)};
    if (std::ranges::find(whole.checking.unchecked, note) == whole.checking.unchecked.end())
        whole.checking.unchecked.push_back(note);
}

void addLaunch(ProgramCheck& check, const CapturedLaunch& entry, const std::string& file,
               Report report)
{
    Report& whole = check.report;
    // The program's own driver took this launch, so such an error is of the replay.
    const auto error = std::ranges::find_if(report.findings, [](const Finding& finding) {
        return finding.severity == Severity::Error && traitsOf(finding.kind).comesBeforeLaunch;
    });
    if (error != report.findings.end())
        return leaveOut(whole, entry, "its replay does not build or start: " + error->message);
    if (entry.hasOverlap)
        report.checking.unchecked.push_back(
            {{file, 1, 1}, "races through sub-buffers that overlap"});
    // A compiler's warnings belong to the program's own build.
    std::erase_if(report.findings, [&](const Finding& finding) {
        return finding.kind == FindingKind::Build && !report.checking.checks.empty() &&
               !finding.isAboutChecks;
    });
    // Earlier steps only set the program's variables, and have been checked as launches of their
    // own.
    for (std::vector<Finding>* findings : {&report.findings, &report.excused.silenced})
        std::erase_if(*findings, [&](const Finding& finding) {
            return finding.step && *finding.step + 1 < report.steps.size();
        });
    const auto step = static_cast<unsigned>(whole.steps.size());
    const Note origin{{file, 1, 1}, "first in this launch, which Clyde can open and trace"};
    addFindings(whole.findings, report.findings, origin, step);
    addFindings(whole.excused.silenced, report.excused.silenced, origin, step);
    for (const Note& note : report.checking.unchecked)
        if (std::ranges::find(whole.checking.unchecked, note) == whole.checking.unchecked.end())
            whole.checking.unchecked.push_back(note);
    whole.steps.push_back(report.steps.empty() ? StepReport{entry.kernel} : report.steps.back());
    whole.program.sources.merge(report.program.sources);
    whole.checking.checks.insert(report.checking.checks.begin(), report.checking.checks.end());
    whole.device = whole.device ? whole.device : report.device;
    if (report.timings) {
        whole.timings = whole.timings.value_or(Timings());
        for (const auto part :
             {&Timings::buildMs, &Timings::uploadMs, &Timings::kernelMs, &Timings::downloadMs})
            *whole.timings.*part += *report.timings.*part;
    }
    check.checked += report.checking.checks.empty() || report.status() == Status::Error ? 0 : 1;
}

void addProgramFindings(ProgramCheck& check)
{
    const Capture& capture = check.capture;
    std::vector<Finding>& findings = check.report.findings;
    const bool hasFoundCause = check.report.status() != Status::Ok;
    if (capture.wasKilled && !hasFoundCause)
        findings.push_back({.kind = FindingKind::Crash,
                            .message = fmt::format("{} was ended by a signal ({})",
                                                   capture.command[0], capture.ending),
                            .advice = "No launch that was checked explains it: look at the host "
                                      "code, and at those left out."});
    else if (capture.exitStatus != 0)
        findings.push_back(
            {.message = fmt::format("{} ended with {}", capture.command[0], capture.ending),
             .severity = Severity::Warning});
    for (const std::string& remark : capture.remarks)
        findings.push_back({.message = remark, .severity = Severity::Warning});
    if (check.checked == 0 && check.report.status() == Status::Ok)
        findings.push_back(
            {.message = capture.madeCount() == 0
                            ? "Nothing was checked, since no launch of the program's was seen"
                            : "Nothing was checked, since each launch was left out"});
}

} // namespace

ProgramCheck checkProgram(Session& session, CaptureRequest request,
                          const std::function<Launch(const std::string&)>& load,
                          const RunOptions& options)
{
    const bool isOurs = request.folder.empty();
    ProgramCheck check{.folder = isOurs ? newFolderInCache() : request.folder};
    request.folder = check.folder;
    request.filter.keepsOutputs = !isOurs;
    request.meanwhile = [&] { warmUp(session); };
    OwnedFolder temporary{isOurs ? check.folder : ""};
    check.capture = captureProgram(session, request);
    const std::vector<CapturedLaunch>& entries = check.capture.launches;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (entries[i].file.empty()) {
            leaveOut(check.report, entries[i], entries[i].remark);
            continue;
        }
        if (options.onProgress)
            options.onProgress({fmt::format("Checking launch {} of {}", i + 1, entries.size()),
                                static_cast<double>(i) / static_cast<double>(entries.size())});
        const std::string file = (fs::path(check.folder) / entries[i].file).lexically_normal();
        Launch launch = load(file);
        // A kernel that is not deterministic would differ, and be no worse for it.
        launch.expectedBuffers.clear();
        if (launch.device.empty())
            launch.device = deviceNamed(session, entries[i].device);
        addLaunch(check, entries[i], file, session.run(launch, options));
    }
    SourceOrigins(request.command, check.capture.origins).relocate(check.report);
    if (isOurs && check.report.findings.empty())
        check.folder.clear();
    else
        temporary.path.clear();
    addProgramFindings(check);
    return check;
}

} // namespace clyde
