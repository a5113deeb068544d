#include "cli/commands/measure_commands.h"

#include "cli/options/launch_flags.h"
#include "cli/reports/saving.h"
#include "data/stores/profile_history.h"
#include "os/files.h"
#include "os/system.h"
#include "tasks/profiler.h"
#include "tasks/tuner.h"

#include <fmt/core.h>

namespace clyde {
namespace {

void holdAgainst(const KeptProfile& baseline, double maxSlowdown, Report& report)
{
    const Change& change =
        report.answers.profile->change.emplace(baseline.times, report.answers.profile->times);
    if (baseline.device != report.device->name)
        report.findings.push_back(
            {.message = fmt::format("The baseline is from another device, {}", baseline.device),
             .severity = Severity::Warning});
    if (maxSlowdown > 0 && change.ratio > maxSlowdown)
        report.findings.push_back(
            {FindingKind::Mismatch,
             fmt::format("The launch takes {:.2f} times the baseline's time ({} against {}), and "
                         "{} is allowed",
                         change.ratio, durationText(report.answers.profile->times.median()),
                         durationText(baseline.times.median()), maxSlowdown)});
}

} // namespace

Report profileAsAsked(Session& session, const Launch& launch, const RunOptions& options,
                      const ProfileFlags& flags)
{
    const std::optional<KeptProfile> baseline =
        flags.baseline.empty() ? std::nullopt : std::optional(readProfile(flags.baseline));
    Report report = profileLaunch(session, launch, options,
                                  {flags.budgetSeconds.value_or(ProfileOptions().budgetSeconds),
                                   !flags.onlyTimes, flags.measuresPeaksAgain});
    if (!report.answers.profile)
        return report;
    if (baseline)
        holdAgainst(*baseline, flags.maxSlowdown, report);
    const std::string kept = keepProfile(launch, report);
    if (flags.pins)
        writeOrReport(report, [&] { ProfileHistory(launch.source).pin(kept); });
    if (!flags.saveProfile.empty())
        writeOrReport(report,
                      [&] { writeProfile(keptProfileOf(launch, report), flags.saveProfile); });
    if (!flags.saveCode.empty())
        writeOrReport(report, [&] {
            if (report.answers.profile->code.empty())
                throw Refusal("There is no generated code to save: the driver offers none, or "
                              "--times-only was given");
            os::writeFile(flags.saveCode, report.answers.profile->code);
        });
    return report;
}

Report tuneAsAsked(Session& session, Launch& launch, const RunOptions& options,
                   const TuneFlags& flags)
{
    for (const std::string& text : flags.vary) {
        const Binding define = splitAssignment(text, "--vary", "NAME=V1,V2");
        setBinding(launch.tune.vary, define.name, define.text);
    }
    launch.tune.constraints.insert(launch.tune.constraints.end(), flags.constraints.begin(),
                                   flags.constraints.end());
    if (flags.budgetSeconds)
        launch.tune.budgetSeconds = flags.budgetSeconds;
    const os::InterruptHandler stopsOnInterrupt([&session] { session.stop(); });
    Report report =
        tuneLaunch(session, launch, options, {flags.isExhaustive, flags.startsAfresh, flags.seed});
    if (!report.answers.tuning)
        return report;
    if (const Candidate* winner = report.answers.tuning->winner())
        launch = report.answers.tuning->applied(launch, *winner);
    if (!flags.csv.empty())
        writeOrReport(report, [&] { os::writeFile(flags.csv, tuningCsv(*report.answers.tuning)); });
    return report;
}

} // namespace clyde
