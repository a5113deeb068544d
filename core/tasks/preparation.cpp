#include "tasks/preparation.h"

#include "decode/local_size_advice.h"
#include "decode/silence.h"
#include "plan/launch_edits.h"
#include "run/crash_retreat.h"

#include <fmt/core.h>

namespace clyde {
namespace {

const Device& startAndChooseDevice(SessionParts& parts, const Launch& launch)
{
    parts.frontend.start();
    return parts.pool.choose(launch.device);
}

} // namespace

Preparation::Preparation(SessionParts& parts, Launch launch, RunOptions options, Report& report,
                         bool builds)
    : parts_(parts), launch_(std::move(launch)), options_(std::move(options)), report_(report),
      device_(report.device.emplace(startAndChooseDevice(parts, launch_))),
      builder_(parts.frontend, parts.pool, device_, launch_, report)
{
    for (const Finding& problem : parts.pool.list(launch_.device).problems)
        if (launch_.device.empty() && builds && !device_.driverFile.empty())
            report.findings.push_back(problem);
}

const protocol::Analysis& Preparation::analyse()
{
    analysis_ = &builder_.analyse();
    return *analysis_;
}

bool Preparation::plan(Checkpoints& checkpoints, const Steering* steering)
{
    fitted_ = fittedToSource(launch_, analysis_->kernels);
    const auto measure = [this](protocol::StepFacts step) {
        return builder_.measureExtents(std::move(step));
    };
    const PlanInputs& inputs = inputs_.emplace(PlanInputs{
        fitted_, analysis_->kernels, analysis_->macros, device_, parts_.arrays, measure, steering});
    Planner& planner = planner_.emplace(inputs, report_);
    if (report_.status() != Status::Ok)
        return false;
    parts_.arrays.dropUnused();
    builder_.fitWarningsTo(rewriteRequestFor(planner.plan(), device_, {}).steps);
    prepared_.emplace(PreparedLaunch{parts_.stop, parts_.frontend, parts_.pool, builder_, fitted_,
                                     device_, *analysis_, planner.plan(),
                                     frames_.emplace(planner, checkpoints), options_, report_});
    return true;
}

void Preparation::run(const std::function<void()>& work)
{
    const Plan& plan = planner().plan();
    try {
        work();
    } catch (const WorkerDied& death) {
        // A stray write can bring the driver down long after: in a download, or a later launch.
        report_.findings.push_back(
            crashFinding(plan, plan.steps.size() - 1, death.what(), report_.checking.checks));
    } catch (const os::TimedOut&) {
        report_.findings.push_back(
            {FindingKind::Timeout,
             fmt::format("A repeat of the launch did not finish in {} s", timeLimitOf(launch_)),
             plan.steps.back().kernel->where});
    }
}

bool reportFailures(Report& report, const std::function<void()>& work)
{
    try {
        work();
        return true;
    } catch (const Reported&) {
        return false;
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
    return false;
}

void finishReport(Report& report, const Launch& launch)
{
    settleFindings(report, launch);
    pointToDriversLocalSize(report);
}

} // namespace clyde
