#include "tasks/profiler.h"

#include "checks/count/counting.h"
#include "data/stores/profile_history.h"
#include "tasks/execution.h"
#include "tasks/peaks.h"
#include "tasks/timing.h"
#include <algorithm>

namespace clyde {
namespace {

void sample(Timer& timer, const RunOptions& options, double budgetSeconds, Distribution& times)
{
    constexpr std::size_t mostSamples = 5000;
    // A device raises its clock only after some work.
    auto start = std::chrono::steady_clock::now();
    while (secondsSince(start) < std::min(0.1, budgetSeconds / 10))
        timer.launch();
    timer.forget();
    start = std::chrono::steady_clock::now();
    for (;;) {
        times.add(timer.launch());
        const std::size_t count = times.samples().size();
        const double done = options.repeat > 0 ? static_cast<double>(count) / options.repeat
                                               : secondsSince(start) / budgetSeconds;
        const bool isEnough =
            count >= mostSamples || (count >= 3 && done >= 1) || (done >= 0.1 && times.isStable());
        if (options.repeat > 0 ? count == options.repeat : isEnough)
            return;
        if (options.onProgress && count % 16 == 1)
            options.onProgress({"Timing", std::min(done, 1.0)});
    }
}

void measure(PreparedLaunch& prepared, const RunOptions& options, const ProfileOptions& wanted)
{
    Report& report = prepared.report;
    // An ordinary run first: it warms up, and tells of a refusal, a crash or a wrong result.
    Execution(prepared).run();
    if (!report.timings)
        return;
    requireTimes(*report.timings);
    const std::vector<Finding> findings = report.findings;
    Timer timer(prepared);
    report.findings = findings;

    Profile profile;
    sample(timer, options, wanted.budgetSeconds, profile.times);
    report.timings->kernelMs = profile.times.median();
    for (std::size_t step = 0; step < report.steps.size(); ++step)
        report.steps[step].kernelMs = timer.stepTimes()[step].median();
    profile.timeline = timer.timeline();
    if (wanted.explains) {
        protocol::DescribedProgram described = timer.describe();
        for (KernelResources& kernel : described.kernels)
            if (std::ranges::find(report.steps, kernel.kernel, &StepReport::kernel) !=
                report.steps.end())
                profile.kernels.push_back(std::move(kernel));
        profile.code =
            prepared.frontend.call(protocol::Disassemble{std::move(described.binary)}).text;
        if (options.onProgress)
            options.onProgress({"Counting", 0});
        profile.counts = countLaunch(prepared, protocol::purpose::Count::Work);
    }
    report.answers.profile = std::move(profile);
}

} // namespace

Report profileLaunch(Session& session, Launch launch, RunOptions options,
                     const ProfileOptions& profileOptions)
{
    launch.debug = false;
    options.staysWarm = true;
    RunOptions once = options;
    once.repeat = 0;
    Report report = session.perform(launch, once, [&](PreparedLaunch& prepared) {
        measure(prepared, options, profileOptions);
    });
    if (report.answers.profile && profileOptions.explains)
        addPeaks(session, options, profileOptions.measuresPeaksAgain, report);
    return report;
}

std::string keepProfile(const Launch& launch, Report& report)
{
    const ProfileHistory history(launch.source);
    if (const std::optional<KeptProfile> baseline = history.baseline();
        baseline && !report.answers.profile->change)
        report.answers.profile->change = Change(baseline->times, report.answers.profile->times);
    try {
        return history.add(keptProfileOf(launch, report));
    } catch (const Refusal& refusal) {
        report.findings.push_back(
            {.message = std::string("The profile is not in the history. ") + refusal.what(),
             .severity = Severity::Warning});
        return {};
    }
}

} // namespace clyde
