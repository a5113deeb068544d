#include "hosts/check/unordered_commands.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

using Extent = Footprint::Extent;

struct UnorderedCommands::Meeting {
    bool isPossible = false;
    bool isSure = false;
    /// Bytes that both touch, if any are known.
    std::optional<Box> common;
    bool earlierWrites = false;
    bool laterWrites = false;

    void consider(const Footprint& earlier, const Footprint& later)
    {
        const Overlap overlap = isSure || (!earlier.isWrite && !later.isWrite)
                                    ? Overlap()
                                    : overlapOf(earlier.box, later.box);
        if (!overlap.isPossible())
            return;
        const auto surrounds = [](const Footprint& all, const Footprint& some) {
            return all.extent == Extent::Whole && some.extent == Extent::Somewhere &&
                   all.box.steps.empty() && all.box.first <= some.box.first &&
                   all.box.end() >= some.box.end();
        };
        common = earlier.extent == Extent::Whole && later.extent == Extent::Whole ? overlap.common
                                                                                  : std::nullopt;
        isPossible = true;
        isSure = common || surrounds(earlier, later) || surrounds(later, earlier);
        earlierWrites = earlier.isWrite;
        laterWrites = later.isWrite;
    }
};

/// All that one use touches.
class UnorderedCommands::Reach {
public:
    void forEach(const std::function<void(const Footprint&)>& visit) const
    {
        forEachNear({0, INT64_MAX}, visit);
    }

    void forEachNear(const Box& box, const std::function<void(const Footprint&)>& visit) const
    {
        for (const Footprint& footprint : proved)
            if (runs.empty() || footprint.extent != Extent::Whole)
                visit(footprint);
        for (const bool isWrite : {false, true}) {
            auto run = std::ranges::partition_point(runs, [&](const Footprint& each) {
                return std::pair(each.isWrite, each.box.end() + start) <=
                       std::pair(isWrite, box.first);
            });
            for (;
                 run != runs.end() && run->isWrite == isWrite && run->box.first + start < box.end();
                 ++run)
                visit({run->box.movedBy(start), isWrite});
        }
    }

    std::span<const Footprint> proved;
    /// As in `protocol::Touched`, and where their argument starts.
    std::span<const Footprint> runs;
    std::int64_t start = 0;
};

const std::vector<Footprint>& UnorderedCommands::provedOf(Use& use)
{
    if (use.proved)
        return *use.proved;
    const protocol::MemoryUse& told = use.told;
    Footprint given = told.footprint;
    given.extent = told.launch == 0 ? Extent::Whole : Extent::Perhaps;
    try {
        if (!told.kernel.empty()) {
            use.proved = footprints_.answer(protocol::AskFootprints{told.kernel, told.facts})
                             .at(told.parameter);
            for (Footprint& footprint : *use.proved)
                footprint.box.first += given.box.first;
            return *use.proved;
        }
    } catch (const Refusal&) {
        // It is then listed as unchecked.
        return use.proved.emplace(1, given);
    }
    return use.proved.emplace(1, given);
}

UnorderedCommands::Reach UnorderedCommands::reachOf(Use& use)
{
    const protocol::MemoryUse& told = use.told;
    const auto touched = touched_.find(told.touches);
    if (touched == touched_.end() || !touched->second.runs.contains(told.parameter))
        return {provedOf(use)};
    return {touched->second.unseen.contains(told.parameter) ? std::span(provedOf(use))
                                                            : std::span<const Footprint>(),
            touched->second.runs.at(told.parameter), told.footprint.box.first};
}

bool UnorderedCommands::judge(const Pair& pair)
{
    if (reported_.contains(std::minmax(pair.earlier->site, pair.later->site)))
        return true;
    Meeting meeting;
    const Reach later = reachOf(*pair.later);
    reachOf(*pair.earlier).forEach([&](const Footprint& first) {
        if (!meeting.isSure)
            later.forEachNear(first.box,
                              [&](const Footprint& second) { meeting.consider(first, second); });
    });
    if (meeting.isSure)
        report(pair, meeting);
    if (meeting.isSure || !meeting.isPossible)
        return true;
    const auto awaitsTwin = [&](const Use* use) {
        return use->told.touches != 0 && !touched_.contains(use->told.touches);
    };
    if (awaitsTwin(pair.earlier) || awaitsTwin(pair.later))
        return false;
    undecided_.try_emplace(std::minmax(pair.earlier->site, pair.later->site), pair);
    return true;
}

std::string UnorderedCommands::parameterOf(const Use& use) const
{
    return use.told.kernel.empty() ? ""
                                   : context_.source.kernel(use.told.kernel)
                                         .offer.signature.parameters.at(use.told.parameter)
                                         .name;
}

std::string UnorderedCommands::subjectOf(const Use& use) const
{
    const std::string parameter = parameterOf(use);
    return use.told.launch == 0
               ? "`" + use.told.name + "`"
               : fmt::format("launch {} of `{}`{}", use.told.launch, use.told.name,
                             parameter.empty() ? "" : " (through `" + parameter + "`)");
}

void UnorderedCommands::report(const Pair& pair, const Meeting& meeting)
{
    reported_.insert(std::minmax(pair.earlier->site, pair.later->site));
    const bool isOfHost = pair.made.native.empty() && pair.made.script.empty();
    std::string what = isOfHost ? pair.noun : "part of one " + pair.noun;
    if (meeting.common && !isOfHost)
        what = fmt::format("{} {} to {} of one {}", pair.noun == "image" ? "pixels" : "bytes",
                           meeting.common->first, meeting.common->end() - 1, pair.noun);
    const protocol::MemoryUse& launch =
        (pair.later->told.launch != 0 ? pair.later : pair.earlier)->told;
    Finding finding{
        .kind = FindingKind::Unordered,
        .message = fmt::format("Nothing orders two commands on {}: {} {} it, and {} {} it", what,
                               subjectOf(*pair.earlier), meeting.earlierWrites ? "writes" : "reads",
                               subjectOf(*pair.later), meeting.laterWrites ? "writes" : "reads"),
        .advice = "Give the event of the one to the wait list of the other, or put both into one "
                  "queue that is in order, or wait with `clFinish` between them. `clFlush` orders "
                  "nothing.",
        .buffer = parameterOf(launch.id == pair.later->told.id ? *pair.later : *pair.earlier),
        .countIsExact = false,
        .otherAccesses = 1,
        .launch = HostLaunch{launch.launch != 0 ? launch.name : "", launch.launch}};
    std::vector<protocol::CallNote> notes{
        {"the other command is enqueued here", pair.earlier->told.stack}};
    if (!isOfHost)
        notes.push_back({fmt::format("the {} was made here", pair.noun), pair.made});
    context_.findings.add(context_.reportOfHost(std::move(finding), pair.later->told.stack, notes),
                          {});
}

void UnorderedCommands::take(const protocol::Unordered& notice)
{
    for (const protocol::MemoryUse& use : notice.uses) {
        const std::string site = protocol::encode(
            protocol::LayerMessage(protocol::Leak{.noun = use.name, .stack = use.stack}));
        uses_[use.id] = {use, sites_.try_emplace(site, sites_.size()).first->second};
    }
    for (const std::uint64_t earlier : notice.earlier)
        if (Pair pair{&uses_.at(earlier), &uses_.at(notice.later), notice.noun, notice.made};
            !judge(pair))
            waiting_.push_back(std::move(pair));
}

void UnorderedCommands::take(protocol::Touched notice)
{
    const std::uint64_t id = notice.touches;
    touched_[id] = std::move(notice);
    std::erase_if(waiting_, [&](const Pair& pair) {
        return (pair.earlier->told.touches == id || pair.later->told.touches == id) && judge(pair);
    });
}

void UnorderedCommands::finish()
{
    for (const Pair& pair : waiting_)
        undecided_.try_emplace(std::minmax(pair.earlier->site, pair.later->site), pair);
    for (const auto& [sites, pair] : undecided_) {
        if (reported_.contains(sites))
            continue;
        Report report =
            context_.reportOfHost({.kind = FindingKind::Unordered}, pair.later->told.stack, {});
        for (const Finding& finding : std::exchange(report.findings, {}))
            report.checking.unchecked.push_back(
                {finding.where,
                 fmt::format("whether {} and {} touch the same part of one {}. Nothing orders "
                             "them, and that depends on the data",
                             subjectOf(*pair.earlier), subjectOf(*pair.later), pair.noun)});
        report.excused = {};
        context_.findings.add(std::move(report), {});
    }
}

} // namespace clyde
