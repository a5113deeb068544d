#include "hosts/check/replay.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// False if it was not checked.
bool addReplay(Report report, const CapturedLaunch& entry, const std::string& file,
               const Capture& capture, ProgramFindings& findings)
{
    // The program's own driver took this launch, so such an error is of the replay.
    const auto error = std::ranges::find_if(report.findings, [](const Finding& finding) {
        return finding.severity == Severity::Error && traitsOf(finding.kind).comesBeforeLaunch;
    });
    if (error != report.findings.end()) {
        findings.leaveOut(entry.kernel, "its replay does not build or start: " + error->message);
        return false;
    }
    const bool isChecked = !report.checking.checks.empty() && report.status() != Status::Error;
    if (entry.hasOverlap)
        report.checking.unchecked.push_back(
            {{file, 1, 1}, "races through sub-buffers that overlap"});
    // A compiler's warnings belong to the program's own build.
    std::erase_if(report.findings, [&](const Finding& finding) {
        return finding.kind == FindingKind::Build && !report.checking.checks.empty() &&
               !finding.isAboutChecks;
    });
    for (std::vector<Finding>* found : {&report.findings, &report.excused.silenced}) {
        // Earlier steps only set the program's variables, and are checked as launches of their own.
        std::erase_if(*found, [&](const Finding& finding) {
            return finding.step && *finding.step + 1 < report.steps.size();
        });
        for (Finding& finding : *found)
            finding.launch = {entry.kernel, entry.number, {}, shellLine({"clyde", file})};
    }
    if (report.steps.empty())
        report.steps.push_back({entry.kernel});
    findings.add(std::move(report), capture.origins);
    return isChecked;
}

} // namespace

void replayLaunches(Session& session, const CheckRequest& request, const RunOptions& options,
                    const std::function<bool(const CapturedLaunch&)>& isWanted, Capture& capture,
                    ProgramFindings& findings)
{
    const std::vector<CapturedLaunch>& entries = capture.launches;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (!isWanted(entries[i]))
            continue;
        if (entries[i].file.empty()) {
            findings.leaveOut(entries[i].kernel, entries[i].remark);
            continue;
        }
        if (options.onProgress)
            options.onProgress({fmt::format("Checking launch {} of {}", i + 1, entries.size()),
                                static_cast<double>(i) / static_cast<double>(entries.size())});
        const std::string file =
            (std::filesystem::path(request.capture.folder) / entries[i].file).lexically_normal();
        Launch launch = request.load(file);
        // A kernel that is not deterministic would differ, and be no worse for it.
        launch.expectedBuffers.clear();
        if (launch.device.empty())
            launch.device = deviceNamed(session, entries[i].device);
        if (addReplay(session.run(launch, options), entries[i], file, capture, findings))
            ++capture.checkedCounts[entries[i].kernel];
    }
}

} // namespace clyde
