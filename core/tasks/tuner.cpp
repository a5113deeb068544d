#include "tasks/tuner.h"

#include "data/compare/compare.h"
#include "data/compare/series.h"
#include "data/files/csv.h"
#include "data/launches/launch_file.h"
#include "data/stores/notebook.h"
#include "model/text.h"
#include "os/files.h"
#include "plan/launch_edits.h"
#include "tasks/execution.h"
#include "tasks/references.h"
#include "tasks/search_order.h"
#include "tasks/search_space.h"
#include "tasks/timing.h"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>

namespace clyde {
namespace {

using Outcome = Candidate::Status;

/// A space of this size is tried whole, whatever the budget.
constexpr std::size_t smallSpace = 64;
constexpr double usualBudgetSeconds = 60;
constexpr std::size_t leaders = 4;

const Finding* firstError(const Report& report)
{
    const auto error = std::ranges::find(report.findings, Severity::Error, &Finding::severity);
    return error != report.findings.end() ? &*error : nullptr;
}

/// Integers must be equal; floats may differ as another order of a sum makes them.
Tolerance usualTolerance(const SharedArray& reference)
{
    if (std::ranges::none_of(leavesOf(reference->element), isFloating, &Leaf::scalar))
        return {};
    const Summary summary = summarise(Series(reference), std::nullopt);
    return {1e-6 * std::max(-summary.minimum, summary.maximum), 1e-4};
}

/// What an earlier search must have had in common with this one for its times to count.
std::string identityOf(const Launch& launch, const Report& plan)
{
    Launch measured = launch;
    measured.tune.budgetSeconds.reset();
    std::string text = plan.device->name + launchFileText(measured, "/launch.toml");
    for (const auto& [path, source] : plan.program.sources)
        text += source;
    return fingerprint(text + join(mapped(plan.dataFiles, os::fileStamp), ";"));
}

class Tuner {
public:
    Tuner(Session& session, Launch launch, const Report& plan, const RunOptions& options,
          const TuneOptions& wanted)
        : session_(session), launch_(std::move(launch)), options_(options), wanted_(wanted),
          space_(searchSpaceOf(launch_, plan, wanted.seed)), order_(space_.positions, wanted.seed),
          notebook_("tuning/" + identityOf(launch_, plan))
    {
        for (const BufferReport& buffer : plan.buffers)
            if (buffer.isOutput && launch_.expectedBuffers.empty())
                outputs_.push_back(buffer.name);
    }

    Report run()
    {
        if (wanted_.startsAfresh)
            notebook_.clear();
        Report report = evaluate(0);
        if (report.wasStopped || (!report.timings && launch_.expectedBuffers.empty()))
            return report;
        if (report.timings)
            requireTimes(*report.timings);
        for (const std::string& name : outputs_) {
            const SharedArray& values = report.buffer(name)->after;
            reference_.emplace_back(name, values,
                                    launch_.tune.tolerance.value_or(usualTolerance(values)));
        }
        // A candidate that takes far longer than the start has lost, whether it hangs or not.
        if (report.timings)
            launch_.timeoutSeconds =
                std::min(timeLimitOf(launch_), std::max(1.0, report.timings->kernelMs / 10));
        recall();
        const bool isWhole = search();
        std::vector<std::size_t> ranking = ranked();
        if (!wasStopped_)
            settleLeaders(ranking);
        if (isWhole && !wasStopped_)
            notebook_.clear();

        report.wasStopped = wasStopped_;
        report.answers.tuning = tuningOf(ranking);
        if (const Candidate* winner = report.answers.tuning->winner()) {
            std::erase_if(report.findings, [](const Finding& finding) {
                return finding.severity == Severity::Error;
            });
            report.timings = {.kernelMs = winner->kernelMs};
        } else if (firstError(report) == nullptr) {
            report.findings.push_back({FindingKind::Mismatch, "No configuration is correct"});
        }
        return report;
    }

private:
    Tuning tuningOf(const std::vector<std::size_t>& ranking) const
    {
        Tuning tuning = space_.shape;
        for (const std::size_t index : ranking)
            tuning.candidates.push_back(space_.candidates[index]);
        return tuning;
    }

    Launch launchOf(std::size_t index) const
    {
        return space_.shape.applied(launch_, space_.candidates[index]);
    }

    /// The median of a few launches, after one that is checked by `judge`; 0 if there is none.
    double time(std::size_t index, const RunOptions& options, Report& report,
                const std::function<bool()>& judge = {})
    {
        Distribution times;
        report = session_.perform(launchOf(index), options, [&](PreparedLaunch& prepared) {
            Execution(prepared).run();
            report = prepared.report;
            if (!report.timings || (judge && !judge()))
                return;
            Timer timer(prepared);
            const auto start = std::chrono::steady_clock::now();
            do
                times.add(timer.launch());
            while (times.samples().size() < 7 && times.quantile(0) < 1.5 * bestMs_ &&
                   secondsSince(start) < 0.2);
        });
        wasStopped_ = wasStopped_ || report.wasStopped;
        return times.median();
    }

    Report evaluate(std::size_t index)
    {
        Candidate& candidate = space_.candidates[index];
        Report report;
        candidate.kernelMs = time(index, {.download = outputs_, .staysWarm = true}, report, [&] {
            for (const auto& [name, values, tolerance] : reference_)
                if (const auto mismatch = compareArrays(name, *report.buffer(name)->after, *values,
                                                        tolerance, "the start gives");
                    mismatch && candidate.problem.empty())
                    candidate.problem = mismatch->message;
            return candidate.problem.empty() && firstError(report) == nullptr;
        });
        if (wasStopped_)
            return report;
        if (const Finding* error = firstError(report))
            candidate.problem = error->message;
        candidate.status = candidate.problem.empty()
                               ? Outcome::Ok
                               : (report.timings ? Outcome::Wrong : Outcome::Failed);
        if (candidate.status == Outcome::Wrong)
            candidate.kernelMs =
                std::transform_reduce(report.steps.begin(), report.steps.end(), 0.0, std::plus(),
                                      std::mem_fn(&StepReport::kernelMs));
        for (std::size_t step = 0; step < report.steps.size(); ++step)
            if (!space_.shape.searchesLocal[step] && report.steps[step].range)
                candidate.locals[step] = report.steps[step].range->local;
        note(index);
        notebook_.write(
            std::to_string(wanted_.seed) + ":" + std::to_string(index),
            {std::to_string(static_cast<int>(candidate.status)), toText(candidate.kernelMs),
             candidate.problem,
             join(mapped(candidate.locals,
                         [](const auto& local) { return sizeText(local.value_or(Size3()), 3); }),
                  ",")});
        return report;
    }

    void note(std::size_t index)
    {
        const Candidate& candidate = space_.candidates[index];
        const bool isOk = candidate.status == Outcome::Ok;
        bestMs_ = isOk ? std::min(bestMs_, candidate.kernelMs) : bestMs_;
        order_.note(index, isOk ? std::optional(candidate.kernelMs) : std::nullopt);
        tried_.insert(index);
    }

    void recall()
    {
        const auto numberIn = [](const std::string& text) {
            return toDouble(parseNumber(text).value_or(0.0));
        };
        for (std::size_t index = 1; index < space_.candidates.size(); ++index) {
            const auto row =
                notebook_.rows().find(std::to_string(wanted_.seed) + ":" + std::to_string(index));
            Candidate& candidate = space_.candidates[index];
            if (row == notebook_.rows().end() || row->second.size() != 4 ||
                split(row->second[3], ',').size() != 3 * candidate.locals.size())
                continue;
            candidate.status = static_cast<Outcome>(std::clamp(numberIn(row->second[0]), 0.0, 2.0));
            candidate.kernelMs = numberIn(row->second[1]);
            candidate.problem = row->second[2];
            const std::vector<std::string> sizes = split(row->second[3], ',');
            for (std::size_t i = 0; i < sizes.size(); ++i)
                if (std::optional<Size3>& local = candidate.locals[i / 3];
                    local && numberIn(sizes[i]) >= 1)
                    local->at(i % 3) = static_cast<std::uint64_t>(numberIn(sizes[i]));
            note(index);
        }
    }

    /// Seldom enough that showing them takes no time from the candidates.
    std::shared_ptr<const Tuning> resultsIfDue()
    {
        if (secondsSince(start_) < nextResultsAt_)
            return nullptr;
        nextResultsAt_ = secondsSince(start_) + 0.5 + static_cast<double>(tried_.size()) / 200;
        return std::make_shared<const Tuning>(tuningOf(ranked()));
    }

    /// Returns whether every candidate has been tried.
    bool search()
    {
        const std::size_t all = space_.candidates.size();
        const bool hasBudget = !wanted_.isExhaustive && all > smallSpace;
        const double budget =
            hasBudget ? launch_.tune.budgetSeconds.value_or(usualBudgetSeconds) : HUGE_VAL;
        for (double measured = 1;
             !wasStopped_ && tried_.size() < all && secondsSince(start_) < budget; ++measured) {
            const double spent = secondsSince(start_);
            const double left = std::min(
                spent / measured * static_cast<double>(all - tried_.size()), budget - spent);
            if (options_.onProgress)
                options_.onProgress(
                    {fmt::format("Tuning, {} of {} tried, best {}, {:.0f} s left", tried_.size(),
                                 all, bestMs_ < HUGE_VAL ? durationText(bestMs_) : "none", left),
                     spent / (spent + left), resultsIfDue()});
            evaluate(*order_.next());
        }
        return tried_.size() == all;
    }

    std::vector<std::size_t> ranked() const
    {
        std::vector<std::size_t> ranking(tried_.begin(), tried_.end());
        std::ranges::stable_sort(ranking, {}, [this](std::size_t index) {
            return std::pair(space_.candidates[index].status, space_.candidates[index].kernelMs);
        });
        return ranking;
    }

    /// The right output can be luck: a larger group may overrun a local array, and get away with
    /// it.
    bool passesChecks(std::size_t index)
    {
        const auto checked = [this](std::size_t which) {
            Launch launch = launchOf(which);
            launch.debug = true;
            launch.checks = defaultChecks();
            launch.timeoutSeconds = 10 * timeLimitOf(launch_);
            const Report report = session_.run(launch, {.staysWarm = true});
            wasStopped_ = wasStopped_ || report.wasStopped;
            return report.findings;
        };
        Candidate& candidate = space_.candidates[index];
        for (const Finding& finding : candidate.isStart ? std::vector<Finding>() : checked(index)) {
            if (finding.severity != Severity::Error || finding.samples.empty())
                continue;
            if (!startFindings_)
                startFindings_ = checked(0);
            if (std::ranges::find(*startFindings_, finding.where, &Finding::where) !=
                startFindings_->end())
                continue;
            candidate.status = Outcome::Wrong;
            candidate.problem = fmt::format("line {}: {}", finding.where.line, headline(finding));
        }
        return candidate.status == Outcome::Ok;
    }

    /// Times the leaders again in turns, so that a change in the device's speed falls on all alike.
    void settleLeaders(std::vector<std::size_t>& ranking)
    {
        if (options_.onProgress)
            options_.onProgress({"Timing the leaders again", 1});
        std::vector<std::pair<std::size_t, Distribution>> finals;
        for (const std::size_t index : ranking)
            if (finals.size() < leaders && !wasStopped_ &&
                space_.candidates[index].status == Outcome::Ok && passesChecks(index))
                finals.emplace_back(index, Distribution());
        bestMs_ = HUGE_VAL;
        Report unused;
        for (int round = 0; round < 3 && finals.size() > 1; ++round)
            for (auto& [index, times] : finals)
                if (const double ms = time(index, {.staysWarm = true}, unused); ms > 0)
                    times.add(ms);
        for (const auto& [index, times] : finals)
            if (!times.samples().empty())
                space_.candidates[index].kernelMs = times.median();
        ranking = ranked();
        // One lucky time from the search must not beat those that have been timed and checked
        // again.
        std::ranges::stable_partition(ranking, [&](std::size_t index) {
            return std::ranges::any_of(finals,
                                       [&](const auto& entry) { return entry.first == index; });
        });
    }

    Session& session_;
    Launch launch_;
    const RunOptions& options_;
    const TuneOptions& wanted_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    SearchSpace space_;
    SearchOrder order_;
    Notebook notebook_;
    std::vector<std::string> outputs_;
    std::vector<std::tuple<std::string, SharedArray, Tolerance>> reference_;
    std::optional<std::vector<Finding>> startFindings_;
    std::set<std::size_t> tried_;
    double bestMs_ = HUGE_VAL;
    double nextResultsAt_ = 0;
    bool wasStopped_ = false;
};

} // namespace

Report tuneLaunch(Session& session, Launch launch, const RunOptions& options,
                  const TuneOptions& tuneOptions)
{
    Report plan;
    try {
        launch = startOfSearch(std::move(launch));
        launch.debug = false;
        plan = session.plan(launch);
        if (plan.status() != Status::Ok)
            return plan;
        launch = withGuesses(fittedToSource(std::move(launch), plan.program.kernels), plan);
        if (std::optional<Report> failure = computeReferences(session, launch, options))
            return std::move(*failure);
        return Tuner(session, std::move(launch), plan, options, tuneOptions).run();
    } catch (const Refusal& refusal) {
        plan.findings.push_back(refusal.finding);
        return plan;
    }
}

std::string tuningCsv(const Tuning& tuning)
{
    std::vector<std::vector<std::string>> rows{tuning.headings()};
    for (const Candidate& candidate : tuning.candidates)
        rows.push_back(tuning.cellsOf(candidate));
    return csvText(rows);
}

} // namespace clyde
