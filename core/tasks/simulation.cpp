#include "tasks/simulation.h"

#include "tasks/execution.h"
#include "tasks/preparation.h"
#include "tasks/timing.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

struct Simulation::History {
    Steering steering;
    Checkpoints checkpoints;
    std::uint64_t length = 0;
    std::chrono::steady_clock::time_point totalsDue;
};

/// One version of the launch, built.
struct Simulation::Stage {
    Stage(SessionParts& parts, const Launch& launch, const RunOptions& options, Report& problems)
        : launch(launch), report(problems), preparation(parts, launch, options, report, true)
    {
    }

    const Plan& plan() { return preparation.planner().plan(); }

    /// Takes what an earlier part has found out of the report.
    void clearReport()
    {
        report.findings = buildFindings;
        report.printed.clear();
        report.timings.reset();
        report.answers = {};
        report.wasStopped = false;
    }

    /// False if it ends early; the report then says why.
    bool attempt(const std::function<void()>& work)
    {
        bool isDone = false;
        reportFailures(report, [&] {
            preparation.run([&] {
                work();
                isDone = true;
            });
        });
        return isDone;
    }

    /// What the check for unset values keeps beside the buffers.
    std::set<std::tuple<std::string, std::int64_t, std::uint64_t>> marks()
    {
        std::set<std::tuple<std::string, std::int64_t, std::uint64_t>> all;
        const auto none = [](const protocol::HiddenArgument&) {
            return protocol::KernelArgument();
        };
        for (std::size_t step = 0; step < plan().steps.size(); ++step)
            for (const protocol::KernelArgument& argument :
                 execution->launcher().requestFor(execution->program(), step, none).arguments)
                if (argument.kind == protocol::KernelArgument::Kind::Kept && argument.key >= 0)
                    all.emplace(plan().buffers.at(static_cast<std::size_t>(argument.key)).name,
                                argument.key, argument.number);
        return all;
    }

    /// With the controls' values as they are now.
    Launch launch;
    Report report;
    Preparation preparation;
    std::unique_ptr<Execution> execution;
    std::vector<Finding> buildFindings;
    /// Those of the last part that have been fetched, by their buffers' names.
    std::map<std::string, SharedArray> results;
};

namespace {

/// Whether each buffer that the old plan's kernels write is in the new one as it was, or is gone.
bool canCarryOn(const Plan& old, const Plan& next)
{
    const auto keepsVariables = [](const PlannedStep& step) {
        return step.kernel->usesProgramVariables;
    };
    const auto hasChanged = [&](const PlannedBuffer& buffer) {
        const auto same = next.bufferNamed(buffer.name);
        return buffer.mayBeWritten && same &&
               next.buffers[*same].contents.identity != buffer.contents.identity;
    };
    const auto isKept = [&](const PlannedBuffer& buffer) { return next.bufferNamed(buffer.name); };
    return std::ranges::none_of(old.steps, keepsVariables) &&
           std::ranges::none_of(next.steps, keepsVariables) &&
           std::ranges::none_of(old.buffers, hasChanged) &&
           std::ranges::any_of(old.buffers,
                               [&](auto& buffer) { return isKept(buffer).has_value(); });
}

Bindings controlValuesOf(const Launch& launch, const Report& plan)
{
    Bindings values;
    for (const Control& control : launch.controls)
        if (const auto value = controlValue(launch, plan, control.name))
            values.push_back({control.name, *value});
    return values;
}

} // namespace

Simulation::Simulation(Session& session, RunOptions options, bool isEndless)
    : session_(session), options_(std::move(options)), history_(std::make_unique<History>())
{
    options_.staysWarm = true;
    history_->steering.isEndless = isEndless;
}

Simulation::~Simulation() = default;

std::unique_ptr<Simulation::Stage> Simulation::prepare(Launch launch, Report& problems)
{
    launch.expectedBuffers.clear();
    std::unique_ptr<Stage> stage;
    bool isBuilt = false;
    reportFailures(problems, [&] {
        stage = std::make_unique<Stage>(session_.parts(), launch, options_, problems);
        reportFailures(stage->report, [&] {
            stage->preparation.analyse();
            stage->preparation.builder().requireValidSource();
            if (!stage->preparation.plan(history_->checkpoints, &history_->steering))
                return;
            stage->launch = stage->preparation.prepared().launch;
            stage->execution = std::make_unique<Execution>(stage->preparation.prepared());
            stage->execution->build();
            isBuilt = true;
        });
        problems = stage->report;
    });
    if (!isBuilt) {
        finishReport(problems, launch);
        return nullptr;
    }
    stage->buildFindings = stage->report.findings;
    if (launch.debug && launch.checks && launch.checks->contains(Check::Deep))
        stage->report.checking.unchecked.push_back(
            {stage->plan().steps[0].kernel->where, "the deep check, which only Run makes"});
    return stage;
}

bool Simulation::handOver(Stage& next, std::uint64_t frame)
{
    // Marks that the old program did not keep would say that nothing has been set.
    if (!stage_ || frame == 0 || frame >= next.plan().frames ||
        stage_->report.device.value().id() != next.report.device.value().id() ||
        !canCarryOn(stage_->plan(), next.plan()) ||
        (!next.marks().empty() && next.marks() != stage_->marks()))
        return false;
    if (!stage_->attempt([&] { stage_->execution->saveCheckpointAt(frame); }))
        return false;
    const auto saved = history_->checkpoints.latestUpTo(frame);
    return saved && saved->frame == frame;
}

std::uint64_t Simulation::steer(const Wish& wish, Moment& moment)
{
    std::uint64_t first = std::min(wish.first, history_->length);
    const bool reshapes = stage_ && std::ranges::any_of(wish.values, [&](const Binding& value) {
                              return stage_->plan().shapingControls.contains(value.name);
                          });
    const auto moveControls = [&](Launch& launch, const Report& plan) {
        for (const Binding& value : wish.values)
            setControlValue(launch, plan.program.kernels, value);
    };
    if (wish.launch || reshapes) {
        Launch launch = wish.launch ? *wish.launch : stage_->launch;
        if (stage_)
            moveControls(launch, stage_->report);
        Report problems;
        if (std::unique_ptr<Stage> next = prepare(std::move(launch), problems)) {
            if (!handOver(*next, first)) {
                moment.hasStartedOver = stage_ != nullptr;
                first = 0;
                history_->steering.controls = {};
                history_->checkpoints.clear();
            }
            const std::uint64_t budget =
                std::min(checkpointBudget, next->report.device.value().globalMemory / 8);
            // A mark takes a byte at most for each byte of a buffer.
            history_->checkpoints.budget = next->marks().empty() ? budget : budget / 2;
            stage_ = std::move(next);
        } else {
            moment.refusedEdit = std::move(problems);
        }
    }
    if (stage_ && (wish.launch || wish.branches || !wish.values.empty())) {
        moveControls(stage_->launch, stage_->report);
        history_->steering.controls.set(first, controlValuesOf(stage_->launch, stage_->report));
        history_->checkpoints.dropAfter(first);
        history_->length = first;
    }
    return first;
}

Moment Simulation::follow(const Wish& wish)
{
    Moment moment;
    const bool isFirst = !stage_;
    std::uint64_t first = steer(wish, moment);
    if (!stage_)
        return {.report = moment.refusedEdit.value_or(Report()), .mustPause = true};
    // Only a plan tells which controls shape the buffers.
    if (isFirst && !wish.values.empty())
        first = steer({.values = wish.values}, moment);
    const Plan& plan = stage_->plan();
    first = std::min(first, plan.frames - 1);
    const std::uint64_t asked = stage_->report.frames ? stage_->report.frames->asked : 1;
    const std::uint64_t from = moment.hasStartedOver ? 0 : wish.first;
    const std::uint64_t end =
        std::clamp(wish.count ? from + *wish.count : asked, first + 1, plan.frames);

    stage_->clearReport();
    stage_->results.clear();
    auto ending = Execution::Ending::Broken;
    stage_->attempt([&] { ending = stage_->execution->runPart(first, end); });
    if (stage_->report.frames && history_->steering.isEndless)
        stage_->report.frames->playedFrom = stage_->execution->firstReported();
    history_->length =
        std::max(history_->length, plan.frame + (ending == Execution::Ending::Broken ? 0 : 1));
    moment.mustPause =
        ending != Execution::Ending::Done || (end == plan.frames && history_->steering.isEndless);
    fetch(moment.mustPause ? std::nullopt : wish.shown, moment);
    return finish(std::move(moment));
}

void Simulation::fetch(const std::optional<std::vector<std::string>>& shown, Moment& moment)
{
    using Clock = std::chrono::steady_clock;
    Report& report = stage_->report;
    const Plan& plan = stage_->plan();
    const auto resultOf = [&](const BufferReport& buffer) {
        const std::size_t index = plan.bufferNamed(buffer.name).value();
        SharedArray& result = stage_->results[buffer.name];
        if (!result && plan.buffers[index].mayBeWritten) {
            stage_->execution->regainBuffers();
            result = std::make_shared<Array>(stage_->execution->launcher().fetch(index));
        } else if (!result) {
            result = buffer.before;
        }
        return result;
    };
    const bool isDone = !report.timings || stage_->attempt([&] {
        for (const BufferReport& buffer : report.buffers)
            if (!shown || std::ranges::count(*shown, buffer.name) > 0)
                resultOf(buffer);
        const Clock::time_point start = Clock::now();
        if (!history_->steering.isEndless || (shown && start < history_->totalsDue))
            return;
        moment.totals = {plan.frame};
        for (const BufferReport& buffer : report.buffers)
            if (buffer.isOutput)
                moment.totals->add(buffer.name, resultOf(buffer));
        history_->totalsDue = start + 20 * (Clock::now() - start);
    });
    moment.mustPause = moment.mustPause || !isDone;
    moment.report = report;
    for (BufferReport& buffer : moment.report.buffers)
        buffer.after = stage_->results[buffer.name];
}

Moment Simulation::finish(Moment moment)
{
    session_.parts().pool.dropSpent();
    moment.length = history_->length;
    finishReport(moment.report, stage_->launch);
    return moment;
}

void Simulation::getReady()
{
    const auto isSafe = [this](const PlannedBuffer& buffer) {
        return !buffer.mayBeWritten || stage_->results[buffer.name];
    };
    if (stage_ && !stage_->plan().hasFrames && std::ranges::all_of(stage_->plan().buffers, isSafe))
        stage_->attempt([this] { stage_->execution->bringBuffersTo(0); });
}

Moment Simulation::present()
{
    Moment moment;
    if (!stage_)
        return moment;
    fetch(std::nullopt, moment);
    return finish(std::move(moment));
}

Report Simulation::look(Questions questions)
{
    if (!stage_)
        return {};
    const Report shown = stage_->report;
    const std::uint64_t frame = stage_->plan().frame;
    questions.runsFirst = false;
    questions.frame = frame;
    stage_->clearReport();
    stage_->report.checking = {};
    stage_->attempt([&] { lookInto(stage_->preparation.prepared(), questions); });
    Report answer = stage_->report;
    stage_->attempt([&] { stage_->preparation.planner().moveTo(frame); });
    stage_->report = shown;
    return finish({.report = std::move(answer)}).report;
}

std::vector<Report> sweep(Session& session, const Launch& launch, const RunOptions& options,
                          const std::string& control, const std::vector<std::string>& values,
                          const std::string& buffer)
{
    Simulation simulation(session, {}, false);
    std::vector<Report> reports;
    for (const std::string& value : values) {
        if (options.onProgress)
            options.onProgress(
                {fmt::format("{} = {}", control, value),
                 static_cast<double>(reports.size()) / static_cast<double>(values.size())});
        Moment moment = simulation.follow({reports.empty() ? std::optional(launch) : std::nullopt,
                                           {{control, value}},
                                           true,
                                           0,
                                           std::nullopt,
                                           {{buffer}}});
        reports.push_back(moment.refusedEdit.value_or(moment.report));
        if (reports.back().wasStopped || reports.front().buffers.empty())
            break;
    }
    return reports;
}

} // namespace clyde
