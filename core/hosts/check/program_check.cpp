#include "hosts/check/program_check.h"

#include "decode/fingerprint.h"
#include "hosts/capture_folders.h"
#include "hosts/check/host_mistakes.h"
#include "hosts/check/rank_reports.h"
#include "hosts/check/replay.h"
#include "hosts/check/twin_service.h"
#include "model/text.h"
#include "os/system.h"
#include "run/launcher.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// Drivers can take seconds to start, and PoCL's first build is a slow one. A GPU is listed but not
/// opened: the program may need all of its memory, or to be its only user.
void warmUp(Session& session)
{
    const std::vector<Device> devices = session.devices().devices;
    if (std::ranges::all_of(devices, [](const Device& device) { return device.type == "cpu"; }))
        session.analyse({.source = "/empty.cl", .unsavedText = {{"/empty.cl", ""}}});
}

void addLaunchFiles(ProgramCheck& check)
{
    const std::vector<CapturedLaunch>& entries = check.capture.launches;
    for (Finding& finding : check.report.findings) {
        const auto isIt = [&](const CapturedLaunch& entry) {
            return finding.step && finding.launch && !entry.file.empty() &&
                   entry.kernel == finding.launch->kernel && entry.number == finding.launch->number;
        };
        if (std::ranges::count_if(entries, isIt) != 1)
            continue;
        const std::string file =
            (fs::path(check.folder) / std::ranges::find_if(entries, isIt)->file).lexically_normal();
        finding.related.insert(
            std::ranges::find(finding.related, inHostCodeNote, &Note::message),
            {{file, 1, 1}, "first in this launch, which Clyde can open and trace"});
        finding.launch->command = shellLine({"clyde", file});
    }
}

void noteLaunchesMissed(const CheckRequest& request, const Capture& capture,
                        const std::set<std::string>& replayed, ProgramFindings& findings)
{
    for (const auto& [kernel, count] : capture.unfinishedCounts)
        findings.leaveOut(
            kernel, fmt::format("{} of its launches had not ended when the program did", count));
    for (const std::string& kernel : replayed)
        if (request.capture.filter.launches != request.filter.launches &&
            capture.launchCounts.at(kernel) > request.capture.filter.launches.back()[1])
            findings.leaveOut(kernel,
                              fmt::format("it can only be replayed, and just its first {} launches "
                                          "were. --launches all takes every one",
                                          request.capture.filter.launches.back()[1]));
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
    else if (capture.exitStatus != 0 && !check.hasKilled)
        findings.push_back(
            {.message = fmt::format("{} ended with {}", capture.command[0], capture.ending),
             .severity = Severity::Warning});
    for (const std::string& remark : capture.remarks)
        findings.push_back({.message = remark, .severity = Severity::Warning});
    if (check.checkedCount() == 0 && check.report.status() == Status::Ok)
        findings.push_back(
            {.message = capture.madeCount() == 0
                            ? "Nothing was checked, since no launch of the program's was seen"
                            : "Nothing was checked, since each launch was left out"});
}

ProgramCheck checkOwnProgram(Session& session, CheckRequest request, const RunOptions& options)
{
    CaptureRequest& capture = request.capture;
    const bool isOurs = capture.folder.empty();
    ProgramCheck check{.folder = capture.folder = isOurs ? newFolderInCache() : capture.folder};
    capture.filter.keepsOutputs = !isOurs;
    OwnedFolder temporary{isOurs ? check.folder : ""};

    ProgramFindings findings(request);
    TwinOutcome outcome;
    const Checks checks = request.checks();
    if (!request.settings.device.empty() || checks.contains(Check::Deep))
        capture.meanwhile = [&] { warmUp(session); };
    else
        capture.twins = {request.filter,
                         timeLimitOf(request.settings),
                         request.settings.timeoutSeconds.has_value(),
                         checks.contains(Check::Uninit),
                         checks.contains(Check::Races),
                         !isOurs};
    capture.calls = protocol::LayerSettings::Calls::Checked;
    capture.serve = [&](const std::string& folder) {
        return std::make_shared<TwinService>(request, findings, folder, outcome);
    };
    check.capture = captureProgram(session, capture);
    settleFailures(std::move(outcome.failures), check.capture, findings);
    replayLaunches(
        session, request, options,
        [&](const CapturedLaunch& entry) {
            return !capture.twins || outcome.toReplay.contains(entry.kernel);
        },
        check.capture, findings);
    noteLaunchesMissed(request, check.capture, outcome.toReplay, findings);

    if (checks.empty())
        check.capture.checkedCounts.clear();
    check.report = findings.report();
    check.hasLeftOut = findings.hasLeftOut();
    check.hasKilled = outcome.hasKilled;
    check.twins = outcome.twins;
    addLaunchFiles(check);
    if (isOurs && (check.report.findings.empty() || check.capture.launches.empty()))
        check.folder.clear();
    else
        temporary.path.clear();
    return check;
}

} // namespace

std::uint64_t ProgramCheck::checkedCount() const
{
    std::uint64_t count = 0;
    for (const auto& [kernel, launches] : capture.checkedCounts)
        count += launches;
    return count;
}

std::optional<ProgramCheck> checkProgram(Session& session, CheckRequest request,
                                         const RunOptions& options)
{
    RankReports ranks;
    if (!ranks.rank().empty() && !request.capture.folder.empty())
        request.capture.folder += "/rank-" + ranks.rank();
    ProgramCheck check = checkOwnProgram(session, request, options);
    if (!ranks.merge(check))
        return std::nullopt;
    addProgramFindings(check);
    check.report.failsStrictly =
        request.isStrict && (check.capture.exitStatus != 0 || check.hasLeftOut);
    return check;
}

std::vector<BaselineEntry> takeBaseline(Report& report)
{
    for (Finding& finding : std::exchange(report.findings, {}))
        (traitsOf(finding.kind).canBeSilenced ? report.excused.known : report.findings)
            .push_back(std::move(finding));
    std::vector<BaselineEntry> entries;
    entries.reserve(report.excused.known.size());
    for (const Finding& finding : report.excused.known)
        entries.push_back(
            {fingerprintOf(finding, report), std::string(nameOf(finding.kind)), finding.function,
             excerpt(lineOf(report.program.sources[finding.where.file], finding.where.line), 200)});
    return entries;
}

std::string summaryOf(const ProgramCheck& check)
{
    const Capture& capture = check.capture;
    const std::uint64_t made = capture.madeCount();
    OutcomeWords words{.noChecks = "Only the host's calls were checked."};
    if (capture.exitStatus != 0)
        words.noErrors = "The checks found nothing, but the program ended with " + capture.ending;
    else if (check.hasLeftOut)
        words.noErrors = "The checks found nothing, but some launches could not be checked";
    std::string outcome = outcomeText(check.report, words);
    if (!check.report.excused.known.empty())
        outcome +=
            " In the baseline: " + counted(check.report.excused.known.size(), "finding") + ".";
    return fmt::format("Checked {} of {} launch{}, and left out {}.\n{}\n",
                       groupedDigits(check.checkedCount()), groupedDigits(made),
                       made == 1 ? "" : "es", groupedDigits(made - check.checkedCount()), outcome);
}

} // namespace clyde
