#include "checks/races/race_search.h"
#include "log/wording.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {

namespace {

using ArgumentKind = protocol::KernelArgument::Kind;

/// A shadow with entries is several times larger, and so is taken in windows of about this size.
constexpr std::uint64_t windowOfEntries = 32U << 20U;

/// Where all groups have the same races, the second run looks at so many first.
constexpr std::uint64_t sampledGroups = mostSamples;

/// Makes the failures of the first group those of all the groups that are like it.
void spreadOverGroups(SiteFailures& failures, const NDRange& range)
{
    const Size3 local = range.local.value_or(Size3{1, 1, 1});
    const Size3 groups = range.groups();
    const std::uint64_t count = volume(groups);
    failures.count *= std::min<std::uint64_t>(count, failure_log::countLimit);
    failures.countIsExact = failures.count < failure_log::countLimit;
    failures.count = std::min<std::uint64_t>(failures.count, failure_log::countLimit);

    const std::vector<FailureRecord> ofFirst = failures.records;
    for (std::uint64_t group = 1; group < std::min<std::uint64_t>(count, mostSamples); ++group) {
        for (FailureRecord record : ofFirst) {
            Sample& sample = record.sample;
            sample.groupId = itemNumbered(group, groups);
            for (std::size_t axis = 0; axis < 3; ++axis)
                sample.globalId.at(axis) += sample.groupId.at(axis) * local.at(axis);
            failures.records.push_back(std::move(record));
        }
    }
    std::ranges::sort(failures.records, {},
                      [](const FailureRecord& record) { return orderOf(record.sample); });
    failures.records.resize(std::min(failures.records.size(), mostSamples));
}

} // namespace

RaceSearch::Shadowed::Shadowed(const BuiltProgram& built)
    : built(built), shadow(built.rewritten ? shadowOf(built.rewritten->table) : ShadowTable())
{
}

RaceSearch::RaceSearch(Launcher& launcher, const BuiltProgram& program, Report& report)
    : launcher_(launcher), first_(program), report_(report), sweeps_(launcher.plan.steps.size()),
      localSizes_(sweeps_.size()), suspicions_(sweeps_.size()), pairs_(sweeps_.size())
{
    // Each buffer may have a copy to start again from, and the driver needs room too.
    std::uint64_t room = launcher.device.globalMemory / 2;
    for (const PlannedBuffer& buffer : launcher.plan.buffers)
        room -= std::min(room, buffer.contents.array->bytes.size());
    constexpr std::uint64_t least = 32U << 20U;
    mostWords_ = std::min(std::max(room, least), launcher.device.largestAllocation - least / 4) / 8;
}

NDRange RaceSearch::rangeOf(std::size_t step) const
{
    NDRange range = launcher_.plan.steps[step].facts.range;
    if (!range.local)
        range.local = localSizes_[step];
    return range;
}

ShadowTable RaceSearch::withImageShapes(ShadowTable shadow, std::size_t step) const
{
    const PlannedStep& planned = launcher_.plan.steps[step];
    for (const unsigned index : shadow.kernels.at(planned.kernel->name).objects)
        if (ShadowedObject& object = shadow.objects[index]; object.isImage && object.parameter)
            object.shape = launcher_.plan.buffers[planned.arguments[*object.parameter].number]
                               .contents.array->shape;
    return shadow;
}

ShadowLayout RaceSearch::layoutOf(const ShadowTable& shadow, std::size_t step) const
{
    const PlannedStep& planned = launcher_.plan.steps[step];
    const auto argumentOf = [&](unsigned parameter) {
        const protocol::KernelArgument& argument = planned.arguments[parameter];
        return ShadowLayout::Argument{
            planned.facts.arguments[parameter].value_or(0),
            argument.kind == ArgumentKind::Buffer ? std::optional(argument.number) : std::nullopt};
    };
    // Until a run has told the local size, a guess will do: what it leaves out is another window.
    NDRange range = rangeOf(step);
    range.local = range.local.value_or(Size3{256, 1, 1});
    return {shadow, planned.kernel->name, argumentOf, volume(range.groups())};
}

WorkerClient::KernelResult RaceSearch::runWindow(const Shadowed& program, std::size_t step,
                                                 Sweep& sweep)
{
    if (program.shadow.kernels.empty() || !launcher_.plan.runs(step)) {
        sweep.isDone = true;
        return launcher_.run(program.built, step);
    }
    const ShadowTable& shadow = program.shadow;
    const ShadowLayout layout = layoutOf(shadow, step);
    const std::uint64_t words =
        sweep.isDone ? 0
                     : std::min(std::min(layout.farWords, sweep.end) - sweep.covered, mostWords_);
    const std::uint64_t waitingWords =
        shadow.marksItems && !shadow.slots.empty() ? race_marks::waitingWords : 0;
    const auto supply = [&](const protocol::HiddenArgument& hidden) -> protocol::KernelArgument {
        using Kind = protocol::HiddenArgument::Kind;
        if (hidden.kind == Kind::Scratch)
            return {ArgumentKind::Scratch,
                    words == 0 ? 0 : (waitingWords + words + layout.overhang) * 8};
        if (hidden.kind == Kind::Results)
            return {ArgumentKind::Results, resultWordsOf(shadow, rangeOf(step)) * 8};
        const auto which = static_cast<ShadowArgument>(hidden.number);
        const std::uint64_t value = layout.valueOf(which, hidden.object, sweep.covered, words);
        return isLocalMemory(which) ? protocol::KernelArgument{ArgumentKind::Local, value}
                                    : valueArgument(value);
    };
    WorkerClient::KernelResult result = launcher_.run(program.built, step, supply);
    localSizes_[step] = result.localSize;
    sweep.covered += words;
    sweep.isDone =
        sweep.isDone || sweep.covered >= std::min(layoutOf(shadow, step).farWords, sweep.end);
    return result;
}

WorkerClient::KernelResult RaceSearch::runStep(std::size_t step)
{
    WorkerClient::KernelResult result = runWindow(first_, step, sweeps_[step]);
    takeSuspicions(step, result);
    return result;
}

void RaceSearch::takeSuspicions(std::size_t step, const WorkerClient::KernelResult& result)
{
    if (first_.shadow.kernels.empty())
        return;
    const ShadowTable& shadow = first_.shadow;
    for (SiteFailures& failures :
         readFailureLog(first_.built.rewritten->table, result.log, rangeOf(step))) {
        if (!takes(*failures.site) || objectOf(failures) >= shadow.objects.size())
            continue;
        if (shadow.objects[objectOf(failures)].isAlikeInAllGroups)
            spreadOverGroups(failures, rangeOf(step));
        const auto [known, isNew] = suspicions_[step].try_emplace(failures.site, failures);
        // Near words are checked whole in every window.
        if (!isNew && !(shadow.hasNearWords && shadow.objects[objectOf(failures)].isLocal)) {
            known->second.count += failures.count;
            known->second.countIsExact = known->second.countIsExact && failures.countIsExact;
        }
    }
}

void RaceSearch::sweepAll(const Shadowed& program, std::vector<Sweep>& sweeps,
                          const RunOptions& options, const Take& take)
{
    for (;;) {
        const auto last = std::ranges::find(sweeps.rbegin(), sweeps.rend(), false, &Sweep::isDone);
        if (last == sweeps.rend())
            return;
        const auto steps = static_cast<std::size_t>(sweeps.rend() - last);
        const std::uint64_t all = layoutOf(program.shadow, steps - 1).farWords;
        if (options.onProgress && all > mostWords_)
            options.onProgress({"Checking for races",
                                static_cast<double>(last->covered) / static_cast<double>(all)});
        launcher_.start();
        for (std::size_t step = 0; step < steps; ++step) {
            const WorkerClient::KernelResult result = runWindow(program, step, sweeps[step]);
            extraMs_ += result.ms;
            take(step, result);
        }
    }
}

bool RaceSearch::hasOnlyAlikeSuspects(std::size_t step) const
{
    return std::ranges::all_of(suspicions_[step], [this](const auto& entry) {
        return entry.first->kind != FindingKind::DataRace ||
               first_.shadow.objects[objectOf(entry.second)].isAlikeInAllGroups;
    });
}

/// The other groups can add no pair. Only where a pair has stored equal values can they show more.
void RaceSearch::settleFromSample(std::size_t step, Sweep& sweep)
{
    if (std::exchange(sweep.end, UINT64_MAX) == UINT64_MAX)
        return;
    sweep.isDone = !pairs_[step].empty() && std::ranges::all_of(pairs_[step], &RacePair::differs);
    for (RacePair& pair : pairs_[step])
        if (sweep.isDone)
            pair.count =
                std::min<std::uint64_t>(pair.count * volume(rangeOf(step).groups()) / sampledGroups,
                                        failure_log::countLimit);
}

/// Returns why it failed, if it did.
std::string RaceSearch::pinpoint(Builder& builder, const protocol::Rewrite& request,
                                 const RunOptions& options)
{
    secondBuilt_ = builder.tryRewritten(request);
    if (!secondBuilt_)
        return "it does not build";
    second_.emplace(*secondBuilt_);
    std::uint64_t windowWords = windowOfEntries;
    std::vector<Sweep> sweeps(sweeps_.size());
    for (std::size_t step = 0; step < sweeps.size(); ++step) {
        windowWords = std::max(windowWords, sweeps_[step].covered);
        sweeps[step].isDone = std::ranges::none_of(suspicions_[step], [](const auto& entry) {
            return entry.first->kind == FindingKind::DataRace;
        });
        if (sweeps[step].isDone || !hasOnlyAlikeSuspects(step))
            continue;
        const ShadowLayout layout = layoutOf(second_->shadow, step);
        const std::uint64_t groups = volume(rangeOf(step).groups());
        if (groups > 4 * sampledGroups)
            sweeps[step].end = layout.farWords - (groups - sampledGroups) * layout.groupWords;
    }
    mostWords_ = std::min(mostWords_, windowWords);
    launcher_.timeLimit *= 10;
    const auto take = [this](std::size_t step, const auto& result) {
        readRacePairs(second_->shadow, result.results, rangeOf(step), pairs_[step]);
    };
    sweepAll(*second_, sweeps, options, take);
    for (std::size_t step = 0; step < sweeps.size(); ++step)
        settleFromSample(step, sweeps[step]);
    sweepAll(*second_, sweeps, options, take);
    return "";
}

double RaceSearch::finish(Builder& builder, protocol::Rewrite request, const RunOptions& options)
{
    std::string failure;
    bool hasCrashed = false;
    try {
        sweepAll(first_, sweeps_, options,
                 [this](std::size_t step, const auto& result) { takeSuspicions(step, result); });
        protocol::purpose::Pinpoint suspects;
        for (const auto& ofStep : suspicions_)
            for (const auto& [site, failures] : ofStep)
                if (site->kind == FindingKind::DataRace)
                    suspects.objects.insert(objectOf(failures));
        request.purpose = suspects;
        if (!suspects.objects.empty())
            failure = pinpoint(builder, request, options);
    } catch (const os::Stopped&) {
        throw;
    } catch (const WorkerDied& death) {
        failure = death.what();
        hasCrashed = true;
    } catch (const std::exception& error) {
        failure = error.what();
    }
    for (std::size_t step = 0; step < sweeps_.size(); ++step) {
        if (!sweeps_[step].isDone)
            report_.checking.unchecked.push_back(
                {launcher_.plan.steps[step].kernel->where,
                 fmt::format("races in part of the memory, because a further pass failed ({})",
                             failure)});
        addFindings(step, failure);
    }
    if (hasCrashed && report_.status() == Status::Ok)
        report_.findings.push_back(
            {.kind = FindingKind::Launch,
             .message =
                 fmt::format("The driver crashed in a further run of the race check ({})", failure),
             .advice = "The first run came to its end, so this may be a fault of Clyde's or of the "
                       "driver's compiler."});
    return extraMs_;
}

bool RaceSearch::markItems(FailingItems& items, const RunOptions& options)
{
    if (!first_.shadow.marksItems)
        return true;
    // The other half leaves room for the waiting accesses.
    mostWords_ = std::min(mostWords_ / 2, windowOfEntries);
    for (std::size_t step = 0; step < sweeps_.size(); ++step)
        sweeps_[step].isDone = step != items.step;
    bool isWhole = true;
    sweepAll(first_, sweeps_, options, [&](std::size_t step, const auto& result) {
        if (step != items.step || result.results.size() != 1 + items.bits.size())
            return;
        isWhole = isWhole && result.results[0] == 0;
        std::ranges::transform(items.bits, std::span(result.results).subspan(1), items.bits.begin(),
                               std::bit_or());
    });
    return isWhole;
}

void RaceSearch::addFindings(std::size_t step, const std::string& failure)
{
    if (suspicions_[step].empty())
        return;

    const ShadowedKernel& kernel =
        first_.shadow.kernels.at(launcher_.plan.steps[step].kernel->name);
    const std::size_t known = report_.findings.size();
    std::set<Location> racingPlaces;
    std::set<unsigned> racingObjects;
    const auto addRace = [&](Finding finding) {
        if (kernel.handMadeOrder)
            report_.checking.unchecked.push_back(uncheckedRace(finding, *kernel.handMadeOrder));
        else
            report_.findings.push_back(std::move(finding));
    };
    for (const RacePair& pair : pairs_[step]) {
        const Finding finding =
            raceFinding(pair, secondBuilt_->rewritten->table,
                        withImageShapes(second_->shadow, step), kernel, rangeOf(step));
        for (const RacePair::Witness& witness : pair.witnesses)
            racingObjects.insert(witness.object);
        for (const Location& place : placesOf(finding))
            racingPlaces.insert(place);
        addRace(finding);
    }
    for (const auto& [site, failures] : suspicions_[step]) {
        if (site->kind == FindingKind::DataRace && racingPlaces.contains(site->where))
            continue;
        // The first run is sure only of the element, and may blame a place that has no part in its
        // race.
        const bool hasAliases = !launcher_.plan.steps[step].facts.aliases.empty();
        if (site->kind == FindingKind::DataRace &&
            (racingObjects.contains(objectOf(failures)) || (hasAliases && !pairs_[step].empty())))
            continue;
        const Finding finding =
            findingOf<Pass::Races>(failures, first_.built.rewritten->table, report_.steps[step]);
        if (site->kind == FindingKind::Uninitialized)
            report_.findings.push_back(finding);
        else if (isCertainRace(failures, first_.shadow))
            addRace(finding);
        else if (!failure.empty())
            report_.checking.unchecked.push_back(
                {site->where,
                 fmt::format("a suspected race on {}, because the run that would tell failed ({})",
                             finding.buffer, failure)});
    }
    const std::span added = std::span(report_.findings).subspan(known);
    for (Finding& finding : added)
        finding.step = static_cast<unsigned>(step);
    std::ranges::stable_sort(added, {}, placesOf);
}

} // namespace clyde
