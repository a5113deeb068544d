#include "checks/deep/deep_check.h"

#include "checks/deep/announcement.h"
#include "checks/deep/oclgrind_log.h"
#include "model/text.h"
#include "os/system.h"
#include "run/launcher.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <numeric>

namespace clyde {
namespace {

constexpr std::uint64_t mostItemsInFull = 1U << 16U;
constexpr std::size_t mostReports = 20'000;

std::uint64_t groupsOf(const NDRange& range)
{
    return range.items() / checkedProduct({range.local->begin(), range.local->end()}).value_or(1);
}

class DeepCheck {
public:
    DeepCheck(FrontendClient& frontend, Launch launch, Plan plan, const RunOptions& options,
              Report& report)
        : frontend_(frontend), launch_(std::move(launch)), plan_(std::move(plan)),
          options_(options), report_(report)
    {
        // The optimiser folds a value that was never set into whatever suits it.
        launch_.options += " -cl-opt-disable";
        takesEnds_ = launch_.deepGroups == DeepGroups::Ends;
        for (std::size_t step = 0; step < plan_.steps.size(); ++step) {
            // Left to itself, Oclgrind makes groups of one, in which no barrier can fail.
            NDRange& range = plan_.steps[step].facts.range;
            const Size3 fallback{std::gcd(range.global[0], std::uint64_t{64}), 1, 1};
            range.local = range.local.value_or(report.steps[step].chosenLocal.value_or(fallback));
            takesEnds_ = takesEnds_ || (launch_.deepGroups == DeepGroups::Auto &&
                                        range.items() > mostItemsInFull);
        }
    }

    void run(const os::StopSignal& stop)
    {
        DevicePool pool(stop, environment());
        if (pool.list().devices.empty())
            throw Refusal("Oclgrind does not start");
        const Device& device = pool.list().devices[0];
        Report own;
        Builder builder(frontend_, pool, device, launch_, own);
        protocol::Rewrite request = rewriteRequestFor(plan_, device, {});
        request.checks = {Check::Deep};
        const auto program =
            builder.analyse().isAccepted ? builder.tryRewritten(request) : std::nullopt;
        if (!program)
            throw Refusal("Oclgrind cannot build the source");

        Launcher launcher(pool, device, plan_, false, timeLimitOf(launch_));
        launcher.start();
        launcher.worker().watchPrinted([this](std::string_view text) { noteProgress(text); });
        for (unsigned step = 0; step < plan_.steps.size(); ++step) {
            try {
                launcher.run(*program, step);
            } catch (const os::TimedOut&) {
                addFindings(launcher.worker().takeErrors(), step);
                throw Refusal(fmt::format("Oclgrind did not finish in {} s: raise the time limit, "
                                          "or take only the first and last work-group",
                                          launcher.timeLimit));
            }
            addFindings(launcher.worker().takeErrors(), step);
            if (const std::uint64_t groups = groupsOf(plan_.steps[step].facts.range);
                takesEnds_ && groups > 2)
                leaveUnchecked(step, fmt::format("{} of {} work-groups in the deep check, which "
                                                 "ran only the first and the last",
                                                 groups - 2, groups));
        }
        report_.checking.checks.insert(Check::Deep);
    }

private:
    os::Environment environment() const
    {
        const Device& real = *report_.device;
        const auto size = [](std::uint64_t bytes) {
            return std::to_string(std::min<std::uint64_t>(bytes, INT32_MAX));
        };
        return {{"OCL_ICD_VENDORS", oclgrindDriverFile()},
                {"OCLGRIND_UNINITIALIZED", "1"},
                {"OCLGRIND_QUICK", takesEnds_ ? "1" : "0"},
                {"OCLGRIND_MAX_ERRORS", std::to_string(mostReports)},
                {"OCLGRIND_MAX_WGSIZE", size(real.maxGroupSize)},
                {"OCLGRIND_LOCAL_MEM_SIZE", size(real.localMemory)},
                {"OCLGRIND_CONSTANT_MEM_SIZE", size(real.constantMemory)},
                {"OCLGRIND_GLOBAL_MEM_SIZE", size(real.globalMemory)}};
    }

    void noteProgress(std::string_view printed)
    {
        double all = 0;
        for (const PlannedStep& step : plan_.steps)
            all += static_cast<double>(
                step.repeat * std::min(groupsOf(step.facts.range), takesEnds_ ? 2 : UINT64_MAX));
        groupsStarted_ += static_cast<double>(std::ranges::count(printed, groupAnnouncement));
        if (options_.onProgress)
            options_.onProgress({"Deep check", std::clamp((groupsStarted_ - 1) / all, 0.0, 1.0)});
    }

    void leaveUnchecked(unsigned step, const std::string& reason)
    {
        const Note note{plan_.steps[step].kernel->where, reason};
        if (std::ranges::find(report_.checking.unchecked, note) == report_.checking.unchecked.end())
            report_.checking.unchecked.push_back(note);
    }

    void addFindings(const std::string& log, unsigned step)
    {
        const std::vector<OclgrindReport> reports = parseOclgrindLog(log);
        std::map<Location, protocol::Place> places;
        for (const OclgrindReport& report : reports)
            for (const Location& place : report.places)
                if (!places.contains(place))
                    places[place] = frontend_.call(protocol::LocatePlaces{{place}}).places.at(0);

        const unsigned dimensions = plan_.steps[step].facts.range.dimensions;
        std::map<std::pair<Location, FindingKind>, Finding> findings;
        for (const OclgrindReport& report : reports) {
            std::optional<Finding> finding = findingFor(report, dimensions);
            if (!finding) {
                leaveUnchecked(step, fmt::format("part of the deep check, since Oclgrind says: {}",
                                                 excerpt(report.title, 120)));
                continue;
            }
            const protocol::Place place = report.places.empty()
                                              ? protocol::Place{plan_.steps[step].kernel->where}
                                              : places[report.places[0]];
            if (place.copiesPadding && finding->kind == FindingKind::Uninitialized &&
                report.isAboutStore)
                continue;
            finding->where = place.where;
            finding->related = place.macros;
            finding->step = step;
            finding->dimensions = dimensions;
            finding->count = 0;
            finding->countIsExact = !takesEnds_ && reports.size() < mostReports;
            if (report.places.size() > 1)
                finding->related.push_back(
                    {places[report.places[1]].where, "others reach this one"});
            Finding& known =
                findings.try_emplace({place.where, finding->kind}, *finding).first->second;
            ++known.count;
            if (report.item)
                known.samples.push_back(*report.item);
        }
        const std::string doubt = doubtAboutUnset(step, findings);
        for (auto& [key, finding] : findings) {
            if (finding.kind != FindingKind::Uninitialized || doubt.empty())
                add(std::move(finding));
            else
                leaveUnchecked(step, "values that were never set, " + doubt);
        }
    }

    /// Why Oclgrind's reports of unset values cannot be believed in this step, if they cannot.
    std::string
    doubtAboutUnset(unsigned step,
                    const std::map<std::pair<Location, FindingKind>, Finding>& findings) const
    {
        const auto readsImage = [](const Parameter& parameter) {
            return parameter.kind == Parameter::Kind::Image && parameter.seemsRead;
        };
        if (std::ranges::any_of(plan_.steps[step].kernel->parameters, readsImage))
            return "since Oclgrind takes some pixels of an image for such";
        const auto isOutOfBounds = [](const auto& entry) {
            return entry.first.second == FindingKind::OutOfBounds;
        };
        return std::ranges::any_of(findings, isOutOfBounds)
                   ? "since an access out of bounds makes them too"
                   : "";
    }

    void add(Finding finding)
    {
        keepLowestSamples(finding.samples);
        finding.frame = plan_.frameOfFindings();
        const auto isOnLine = [&](const Finding& other) {
            return other.kind == finding.kind && other.where.file == finding.where.file &&
                   other.where.line == finding.where.line;
        };
        // What was a suspicion is now known, and so is why the device crashed or hung.
        std::erase_if(report_.findings, [&](const Finding& other) {
            const bool isEffect =
                other.kind == FindingKind::Crash || other.kind == FindingKind::Timeout;
            return (isOnLine(other) && other.severity == Severity::Warning) ||
                   (finding.kind == FindingKind::BarrierDivergence && isEffect &&
                    other.step == finding.step);
        });
        // With only some groups run, later steps read what the real launch never would.
        const bool mayBeOurs = takesEnds_ && finding.kind == FindingKind::OutOfBounds;
        if (!mayBeOurs && std::ranges::none_of(report_.findings, [&](const Finding& other) {
                return isOnLine(other) && other.step == finding.step;
            }))
            report_.findings.push_back(std::move(finding));
    }

    FrontendClient& frontend_;
    Launch launch_;
    Plan plan_;
    const RunOptions& options_;
    Report& report_;
    bool takesEnds_ = false;
    double groupsStarted_ = 0;
};

} // namespace

std::string oclgrindDriverFile()
{
    std::vector<std::string> files{os::environmentVariable("CLYDE_OCLGRIND")};
    if (files[0].empty())
        files = {"/usr/lib/oclgrind/liboclgrind-rt-icd.so", "/usr/local/lib/liboclgrind-rt-icd.so"};
    for (const std::string& file : files)
        if (std::error_code error; std::filesystem::exists(file, error))
            return file;
    throw Refusal(Finding{.message = "The deep check needs Oclgrind: `sudo apt install oclgrind`",
                          .advice = "If it is installed elsewhere, set CLYDE_OCLGRIND to the path "
                                    "of its liboclgrind-rt-icd.so."});
}

void runDeepCheckIfAsked(PreparedLaunch& prepared)
{
    const Launch& launch = prepared.launch;
    const Plan& plan = prepared.plan;
    Report& report = prepared.report;
    if (!launch.debug || !launch.checks.value_or(Checks()).contains(Check::Deep) ||
        report.status() == Status::Error)
        return;
    const std::uint64_t frame = plan.frame;
    prepared.frames.moveTo(0);
    if (plan.frames > 1)
        report.checking.unchecked.push_back(
            {plan.steps.at(0).kernel->where, "the frames after the first, in the deep check"});
    try {
        DeepCheck(prepared.frontend, launch, plan, prepared.options, report).run(prepared.stop);
    } catch (const os::Stopped&) {
        throw;
    } catch (const std::exception& error) {
        const Location& where = plan.steps.at(0).kernel->where;
        report.checking.unchecked.push_back(
            {where, fmt::format("the deep check ({})", error.what())});
        report.findings.push_back({FindingKind::Launch,
                                   fmt::format("The deep check did not finish. {}", error.what()),
                                   where, Severity::Warning});
    }
    prepared.frames.moveTo(frame);
}

} // namespace clyde
