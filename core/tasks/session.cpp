#include "tasks/session.h"

#include "checks/deep/deep_check.h"
#include "decode/local_size_advice.h"
#include "decode/silence.h"
#include "plan/launch_edits.h"
#include "plan/planner.h"
#include "run/crash_retreat.h"
#include "tasks/execution.h"

#include <fmt/core.h>

namespace clyde {
namespace {

enum class Goal { Analyse, Plan, Build, Run, Task };

void requireWorkItems(const Plan& plan)
{
    for (const PlannedStep& step : plan.steps)
        if (step.facts.range.items() == 0 && !step.sizesFollowFrame)
            throw Refusal(Finding{
                FindingKind::Launch,
                "The global size is 0, so there is nothing to look at or to time: use 1 or more",
                step.where});
}

/// Runs `work`, and turns whatever ends it early into a finding.
void reportFailures(Report& report, const std::function<void()>& work)
{
    try {
        work();
    } catch (const Reported&) {
        return;
    } catch (const Refusal& refusal) {
        report.findings.push_back(refusal.finding);
    } catch (const os::Stopped&) {
        report.wasStopped = true;
    } catch (const WorkerDied& death) {
        report.findings.push_back(
            {FindingKind::Launch, fmt::format("The driver crashed ({})", death.what())});
    } catch (const std::bad_alloc&) {
        report.findings.push_back(
            {FindingKind::Launch, "There is not enough memory: use smaller buffers"});
    } catch (const std::exception& error) {
        report.findings.push_back({FindingKind::Launch, error.what()});
    }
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

struct Session::State {
    os::StopSignal stop;
    FrontendClient frontend{stop};
    DevicePool pool{stop};
    ArrayCache arrays;

    Report attempt(Goal goal, const Launch& launch, const RunOptions& options,
                   const Task& task = {})
    {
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
        pool.endRun();
        settleFindings(report, launch);
        pointToDriversLocalSize(report);
        return report;
    }

    /// One run reads from top to bottom.
    void pursue(Goal goal, const Launch& launch, const RunOptions& options, const Task& task,
                Report& report)
    {
        const bool runs = goal == Goal::Run || goal == Goal::Task;
        const bool builds = runs || goal == Goal::Build;
        frontend.start();
        const Device& device = chooseDevice(pool.list(launch.device), launch.device);
        report.device = device;
        for (const Finding& problem : pool.list(launch.device).problems)
            if (launch.device.empty() && builds && !device.driverFile.empty())
                report.findings.push_back(problem);

        const Checks checks = launch.checks.value_or(defaultChecks());
        if (runs && launch.debug && checks.contains(Check::Deep))
            oclgrindDriverFile();
        Builder builder(frontend, pool, device, launch, report);
        const protocol::Analysis& analysis = builder.analyse();
        if (goal == Goal::Analyse)
            return;
        if (goal != Goal::Plan)
            builder.requireValidSource();
        else if (analysis.kernels.empty() && report.status() != Status::Ok)
            return;
        if (goal == Goal::Build) {
            builder.build(rewriteRequestFor({}, device, checks));
            return;
        }

        const Launch fitted = fittedToSource(launch, analysis.kernels);
        const PlanInputs inputs{fitted,
                                analysis.kernels,
                                analysis.macros,
                                device,
                                arrays,
                                [&](protocol::StepFacts step) { return builder.measureExtents(std::move(step)); }};
        Planner planner(inputs, report);
        const Plan& plan = planner.plan();
        if (report.status() != Status::Ok)
            return;
        arrays.dropUnused();
        builder.fitWarningsTo(rewriteRequestFor(plan, device, {}).steps);
        if (goal == Goal::Task)
            requireWorkItems(plan);
        FrameCursor frames(planner);
        PreparedLaunch prepared{stop,     frontend, pool,   builder, fitted, device,
                                analysis, plan,     frames, options, report};
        try {
            if (goal == Goal::Task)
                task(prepared);
            if (goal != Goal::Run)
                return;
            Execution(prepared).run();
            runDeepCheckIfAsked(prepared);
        } catch (const WorkerDied& death) {
            // A stray write can bring the driver down long after: in a download, or a later launch.
            report.findings.push_back(
                crashFinding(plan, plan.steps.size() - 1, death.what(), report.checking.checks));
        } catch (const os::TimedOut&) {
            report.findings.push_back(
                {FindingKind::Timeout,
                 fmt::format("A repeat of the launch did not finish in {} s", timeLimitOf(launch)),
                 plan.steps.back().kernel->where});
        }
    }
};

Session::Session() : state_(std::make_unique<State>()) {}

Session::~Session() = default;

DeviceList Session::devices(const std::string& device)
{
    return listReportingFailures([&] { return state_->pool.list(device); });
}

DeviceList Session::devicesInFull(const std::string& device)
{
    DeviceList list = devices(device);
    for (Device& each : list.devices) {
        Report failure;
        reportFailures(failure, [&] {
            std::ranges::move(state_->pool.workerFor(each).call(protocol::ListImageFormats()),
                              std::back_inserter(each.properties));
        });
    }
    state_->pool.dropSpent();
    return list;
}

DeviceList Session::devicesOfDriver(const std::string& file)
{
    return listReportingFailures([&] { return state_->pool.listAlone(file); });
}

Report Session::analyse(const Launch& launch)
{
    return state_->attempt(Goal::Analyse, launch, {});
}

Report Session::plan(const Launch& launch)
{
    return state_->attempt(Goal::Plan, launch, {});
}

Report Session::build(const Launch& launch)
{
    return state_->attempt(Goal::Build, launch, {});
}

Report Session::run(const Launch& launch, const RunOptions& options)
{
    return state_->attempt(Goal::Run, launch, options);
}

Report Session::perform(const Launch& launch, const RunOptions& options, const Task& task)
{
    return state_->attempt(Goal::Task, launch, options, task);
}

void Session::stop()
{
    state_->stop.raise();
}

void Session::resume()
{
    state_->stop.clear();
}

} // namespace clyde
