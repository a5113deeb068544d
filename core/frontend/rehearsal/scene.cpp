#include "frontend/rehearsal/scene.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clyde::frontend {

Scene Scene::divide(const Spread& truth, Effort& effort)
{
    if (truth.isUniform() || !isReached())
        return truth.constant != 0 ? Scene() : std::exchange(*this, {});
    effort.spendOnTerms(crowd.size() + 4 * variables.size());
    Crowd leaving = crowd;
    for (std::size_t item = 0; item < crowd.size(); ++item) {
        const Term verdict = truth.at(item);
        if (verdict != unknownTerm)
            (verdict != 0 ? leaving : crowd)[item] = Presence::Absent;
        else if (crowd[item] != Presence::Absent)
            crowd[item] = leaving[item] = Presence::Perhaps;
    }
    if (std::ranges::max(leaving) == Presence::Absent)
        return {};
    if (std::ranges::max(crowd) == Presence::Absent)
        return {std::move(leaving), std::exchange(*this, {}).variables};
    return {std::move(leaving), variables};
}

void Scene::add(Scene others, SpreadArithmetic& arithmetic)
{
    if (!others.isReached())
        return;
    if (!isReached()) {
        *this = std::move(others);
        return;
    }
    for (std::size_t slot = 0; slot < variables.size(); ++slot) {
        Held& ours = variables[slot];
        const Held& theirs = others.variables[slot];
        if (ours.number != theirs.number || ours.object != theirs.object ||
            ours.isNarrowed != theirs.isNarrowed || ours.written != theirs.written)
            ours = merged(ours, crowd, theirs, others.crowd, arithmetic);
    }
    for (std::size_t item = 0; item < crowd.size(); ++item)
        crowd[item] = std::max(crowd[item], others.crowd[item]);
}

void Scene::doubtAll()
{
    std::ranges::replace(crowd, Presence::Surely, Presence::Perhaps);
}

void Scene::regain(const Crowd& earlier)
{
    if (!hasDoubt())
        return;
    for (std::size_t item = 0; item < crowd.size(); ++item)
        crowd[item] = crowd[item] == Presence::Absent ? Presence::Absent : earlier[item];
}

bool Scene::hasDoubt() const
{
    return isReached() &&
           std::memchr(crowd.data(), static_cast<int>(Presence::Perhaps), crowd.size()) != nullptr;
}

Held merged(const Held& a, const Crowd& withA, const Held& b, const Crowd& withB,
            SpreadArithmetic& arithmetic)
{
    Held both;
    if (a.object == b.object)
        both = {arithmetic.merged(a.number, withA, b.number, withB), a.object,
                a.isNarrowed || b.isNarrowed};
    if (a.written && b.written) {
        both.written = std::make_shared<std::vector<bool>>(*a.written);
        for (std::size_t byte = 0; byte < a.written->size(); ++byte)
            (*both.written)[byte] = (*a.written)[byte] && (*b.written)[byte];
    }
    return both;
}

} // namespace clyde::frontend
