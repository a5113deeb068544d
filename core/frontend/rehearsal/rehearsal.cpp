#include "frontend/rehearsal/rehearsal.h"

#include "frontend/rehearsal/group_walk.h"

#include <algorithm>
#include <numeric>

namespace clyde::frontend {
namespace {

constexpr std::uint64_t mostGroups = 1U << 20U;
constexpr std::uint64_t mostItems = 4096;
/// Enough for the faces, edges and corners of a cube.
constexpr std::size_t mostPartings = 32;

bool hasOneShape(const protocol::StepFacts& step)
{
    const NDRange& range = step.range;
    const Grouping grouping(range);
    return step.leastGlobal() == range.global && step.leastOffset() == range.offset &&
           !range.isUneven() && std::ranges::max(range.offset) < UINT32_MAX &&
           volume(grouping.range.groups()) <= mostGroups &&
           volume(range.local.value_or(Size3())) <= mostItems;
}

/// Nothing if it takes too long.
std::optional<Doubts> rehearse(const Script& script, Effort& effort)
{
    const Grouping grouping(script.step.range);
    std::vector<std::vector<std::uint32_t>> classes(1);
    classes[0].resize(volume(grouping.range.groups()));
    std::iota(classes[0].begin(), classes[0].end(), 0U);
    effort.partings = mostPartings;
    Doubts doubts;
    std::map<const Variable*, std::vector<GroupUses>> buffers;
    while (!classes.empty()) {
        const std::vector<std::uint32_t> groups = std::move(classes.back());
        classes.pop_back();
        try {
            GroupNumbers numbers(grouping, groups, effort);
            AccessJudge judge(script, grouping, numbers, effort, doubts);
            walkKernel(script, numbers, judge, effort);
            for (const auto& [key, use] : judge.uses())
                if (spaceOf(*key.first) != Space::Local && !doubts.racing.contains(key.first))
                    buffers[key.first].push_back(use.usesOf(groups.size()));
        } catch (const Parting& parting) {
            const std::size_t first = classes.size();
            classes.resize(first + std::ranges::max(parting.classOf) + 1);
            for (std::size_t i = 0; i < groups.size(); ++i)
                classes[first + parting.classOf[i]].push_back(groups[i]);
        } catch (const RehearsalTooLong&) {
            return std::nullopt;
        }
    }
    for (auto& [object, uses] : buffers)
        if (!doubts.racing.contains(object) && !areApart(std::move(uses), effort))
            doubts.racing.insert(object);
    for (const auto& [read, object] : doubts.readingLocal)
        if (doubts.racing.contains(object))
            doubts.readingUnwritten.insert(read);
    return doubts;
}

template <typename Key>
void note(std::map<Key, bool>& claims, const Key& key, bool holds)
{
    bool& alwaysHeld = claims.try_emplace(key, true).first->second;
    alwaysHeld = alwaysHeld && holds;
}

template <typename Key>
bool holds(const std::map<Key, bool>& claims, const Key& key)
{
    const auto found = claims.find(key);
    return found != claims.end() && found->second;
}

} // namespace

Rehearsal::Rehearsal(const Program& program, const protocol::Rewrite& request, Proofs& proofs)
{
    Effort effort;
    for (const protocol::StepFacts& step : request.steps)
        addStep(program, step, request.checks, proofs, effort);
    for (const auto& [claim, isProved] : claims_)
        if (isProved)
            proofs.grant(claim.first, *claim.second);
}

void Rehearsal::addStep(const Program& program, const protocol::StepFacts& step,
                        const Checks& checks, const Proofs& proofs, Effort& effort)
{
    const Script script(program, step, checks, proofs);
    const std::optional<Doubts> doubts =
        script.isWorthRunning() && hasOneShape(step) ? rehearse(script, effort) : std::nullopt;
    for (const auto& [object, first] : script.shared())
        note(freeOfRaces_, object, doubts && !doubts->racing.contains(first));

    const auto noteAccess = [&](const Access& access) {
        const Doubts* known = doubts && script.asksAbout(access) ? &*doubts : nullptr;
        const auto noteBounds = [&](Proofs::Claim claim, const Node* node) {
            note(claims_, {claim, node},
                 known != nullptr && !known->outside.contains({claim, node}));
        };
        if (access.pointer != nullptr)
            noteBounds(Proofs::Claim::PointerInBounds, access.pointer);
        for (const Access::Index& index : access.indices)
            if (index.length > 0)
                noteBounds(Proofs::Claim::IndexInBounds, index.value);
        const bool isFollowed = known != nullptr && !known->lost.contains(access.target);
        note(followed_, access.target, isFollowed);
        note(readingWritten_, access.target,
             isFollowed && !known->readingUnwritten.contains(access.target));
    };
    for (const Function* function : reachableFrom({&script.kernel}))
        forEachNode(*function->body, [&](const Node& node) {
            std::ranges::for_each(accessesWithVariablesOf(node), noteAccess);
            if (const std::optional<Proofs::Claim> claim = Script::claimFor(node, checks))
                note(claims_, {*claim, &node}, doubts && !doubts->unknownResults.contains(&node));
        });
}

bool Rehearsal::isFreeOfRaces(const Variable& object) const
{
    return holds(freeOfRaces_, &object);
}

bool Rehearsal::hasFollowed(const Access& access) const
{
    return holds(followed_, access.target);
}

bool Rehearsal::readsWritten(const Access& access) const
{
    return holds(readingWritten_, access.target);
}

} // namespace clyde::frontend
