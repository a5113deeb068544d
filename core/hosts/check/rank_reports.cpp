#include "hosts/check/rank_reports.h"

#include "hosts/check/program_findings.h"
#include "model/packing.h"
#include "model/text.h"
#include "os/files.h"
#include "os/own_process.h"
#include "os/system.h"

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

struct RankReport {
    Capture capture;
    std::vector<Finding> findings;
    Excused excused;
    std::vector<StepReport> steps;
    Checking checking;
    std::map<std::string, std::string> sources;
    bool hasLeftOut = false;
};

void mergeFindings(std::vector<Finding>& all, std::vector<Finding> others, unsigned firstStep)
{
    for (Finding& finding : others) {
        const auto known = std::ranges::find_if(
            all, [&](const Finding& other) { return isSameSite(other, finding); });
        if (known != all.end()) {
            known->count += finding.count;
            known->countIsExact = known->countIsExact && finding.countIsExact;
            continue;
        }
        if (finding.step)
            *finding.step += firstStep;
        all.push_back(std::move(finding));
    }
}

void mergeRank(ProgramCheck& check, RankReport rank)
{
    Report& report = check.report;
    const auto firstStep = static_cast<unsigned>(report.steps.size());
    mergeFindings(report.findings, std::move(rank.findings), firstStep);
    mergeFindings(report.excused.silenced, std::move(rank.excused.silenced), firstStep);
    mergeFindings(report.excused.known, std::move(rank.excused.known), firstStep);
    std::ranges::move(rank.steps, std::back_inserter(report.steps));
    report.program.sources.merge(rank.sources);
    report.checking.checks.merge(rank.checking.checks);
    for (const Note& note : rank.checking.unchecked)
        if (std::ranges::count(report.checking.unchecked, note) == 0)
            report.checking.unchecked.push_back(note);
    check.hasLeftOut = check.hasLeftOut || rank.hasLeftOut;

    Capture& capture = check.capture;
    // A rank that only directs the others need not start OpenCL.
    if (capture.madeCount() == 0)
        capture.remarks = rank.capture.remarks;
    for (const auto counts : {&Capture::launchCounts, &Capture::checkedCounts})
        for (const auto& [kernel, count] : rank.capture.*counts)
            (capture.*counts)[kernel] += count;
    if (capture.exitStatus == 0)
        std::tie(capture.exitStatus, capture.ending, capture.wasKilled) =
            std::tie(rank.capture.exitStatus, rank.capture.ending, rank.capture.wasKilled);
}

} // namespace

RankReports::RankReports()
{
    if (rank_.rank.empty())
        return;
    folder_ = os::userCacheFolder("checks") + "/job-" + fingerprint(rank_.job);
    os::makeFolder(folder_);
    running_ = os::lockFile(folder_ + "/running", os::Lock::Shared);
}

bool RankReports::merge(ProgramCheck& check)
{
    namespace fs = std::filesystem;
    if (rank_.rank.empty())
        return true;
    const os::Descriptor turn = os::lockFile(folder_ + "/turn", os::Lock::Alone);
    running_ = {};
    if (os::isLocked(folder_ + "/running")) {
        const Report& report = check.report;
        os::writeFileUnsynced(
            folder_ + "/report-" + fingerprint(rank_.rank + std::to_string(os::processId())),
            packed(RankReport{check.capture, report.findings, report.excused, report.steps,
                              report.checking, report.program.sources, check.hasLeftOut}));
        return false;
    }
    for (const auto& entry : fs::directory_iterator(folder_)) {
        if (!entry.path().filename().string().starts_with("report-"))
            continue;
        mergeRank(check, unpacked<RankReport>(os::readBytes(entry.path())));
        fs::remove(entry.path());
    }
    return true;
}

} // namespace clyde
