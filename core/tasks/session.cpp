#include "tasks/session.h"

#include "checks/deep/deep_check.h"
#include "tasks/execution.h"
#include "tasks/preparation.h"
#include "tasks/references.h"

namespace clyde {
namespace {

void requireWorkItems(const Plan& plan)
{
    for (const PlannedStep& step : plan.steps)
        if (step.facts.range.items() == 0 && !step.sizesFollowFrame)
            throw Refusal(Finding{
                FindingKind::Launch,
                "The global size is 0, so there is nothing to look at or to time: use 1 or more",
                step.where});
}

DeviceList listReportingFailures(const std::function<DeviceList()>& listDevices)
{
    Report report;
    DeviceList list;
    reportFailures(report, [&] { list = listDevices(); });
    list.problems.insert(list.problems.end(), report.findings.begin(), report.findings.end());
    return list;
}

} // namespace

Report Session::attempt(Goal goal, Launch launch, const RunOptions& options, const Task& task)
{
    if (goal == Goal::Run || goal == Goal::Task)
        if (std::optional<Report> failure = computeReferences(*this, launch, options))
            return std::move(*failure);
    Report report;
    reportFailures(report, [&] {
        try {
            pursue(goal, launch, options, task, report);
        } catch (const WorkerWasDamaged&) {
            // Only a new worker can tell whether this launch is to blame.
            report = {};
            pursue(goal, launch, options, task, report);
        }
    });
    parts_->pool.endRun();
    finishReport(report, launch);
    return report;
}

/// One run reads from top to bottom.
void Session::pursue(Goal goal, const Launch& launch, const RunOptions& options, const Task& task,
                     Report& report)
{
    const bool runs = goal == Goal::Run || goal == Goal::Task;
    Checkpoints checkpoints;
    Preparation preparation(*parts_, launch, options, report, runs || goal == Goal::Build);
    const Checks checks = launch.checks.value_or(defaultChecks());
    if (runs && launch.debug && checks.contains(Check::Deep))
        oclgrindDriverFile();
    const protocol::Analysis& analysis = preparation.analyse();
    if (goal == Goal::Analyse)
        return;
    if (goal != Goal::Plan)
        preparation.builder().requireValidSource();
    else if (analysis.kernels.empty() && report.status() != Status::Ok)
        return;
    if (goal == Goal::Build) {
        preparation.builder().build(rewriteRequestFor({}, preparation.device(), checks));
        return;
    }
    if (!preparation.plan(checkpoints) || goal == Goal::Plan)
        return;

    PreparedLaunch& prepared = preparation.prepared();
    preparation.run([&] {
        if (goal == Goal::Task) {
            requireWorkItems(prepared.plan);
            return task(prepared);
        }
        Execution(prepared).run();
        nameWritersOfMismatches(prepared);
        runDeepCheckIfAsked(prepared);
    });
}

Session::Session() : parts_(std::make_unique<SessionParts>()) {}

Session::~Session() = default;

DeviceList Session::devices(const std::string& device)
{
    return listReportingFailures([&] { return parts_->pool.list(device); });
}

DeviceList Session::devicesInFull(const std::string& device)
{
    DeviceList list = devices(device);
    for (Device& each : list.devices) {
        Report failure;
        reportFailures(failure, [&] {
            std::ranges::move(parts_->pool.workerFor(each).call(protocol::ListImageFormats()),
                              std::back_inserter(each.properties));
        });
    }
    parts_->pool.dropSpent();
    return list;
}

DeviceList Session::devicesOfDriver(const std::string& file)
{
    return listReportingFailures([&] { return parts_->pool.listAlone(file); });
}

Report Session::analyse(const Launch& launch)
{
    return attempt(Goal::Analyse, launch, {});
}

Report Session::plan(const Launch& launch)
{
    return attempt(Goal::Plan, launch, {});
}

Report Session::build(const Launch& launch)
{
    return attempt(Goal::Build, launch, {});
}

Report Session::run(const Launch& launch, const RunOptions& options)
{
    return attempt(Goal::Run, launch, options);
}

Report Session::perform(const Launch& launch, const RunOptions& options, const Task& task)
{
    return attempt(Goal::Task, launch, options, task);
}

void Session::stop()
{
    parts_->stop.raise();
}

void Session::resume()
{
    parts_->stop.clear();
}

} // namespace clyde
