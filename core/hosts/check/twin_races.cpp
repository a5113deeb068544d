#include "hosts/check/twin_races.h"

#include "log/wording.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

void TwinRaces::addRaces(const protocol::SeenLaunch& launch, const ShadowTable& shadow,
                         std::vector<Finding> races)
{
    const std::string& name = context_.source.kernel(launch.kernel).offer.signature.name;
    std::vector<Note> unchecked;
    if (const std::optional<Note>& order = shadow.kernels.at(name).handMadeOrder)
        for (const Finding& race : std::exchange(races, {}))
            unchecked.push_back(uncheckedRace(race, *order));
    std::ranges::stable_sort(races, {}, placesOf);
    context_.add(launch, std::move(races), std::move(unchecked));
}

std::set<Location> TwinRaces::addPairs(const protocol::Failed& notice)
{
    const protocol::SeenLaunch& launch = notice.launch;
    const SiteTable& table = context_.source.twin(launch.twin).table;
    ShadowTable shadow = shadowOf(table);
    for (ShadowedObject& object : shadow.objects)
        if (object.isImage && object.parameter && launch.imageShapes.contains(*object.parameter))
            object.shape = launch.imageShapes.at(*object.parameter);
    NDRange range = launch.range;
    if (!range.local) {
        range.local =
            failure_log::localSizeIn(notice.words.at(failure_log::Counter::LocalSize / 2));
        std::ranges::replace(*range.local, 0U, 1U);
    }
    std::vector<RacePair> pairs;
    readRacePairs(shadow, notice.results, range, pairs);
    const ShadowedKernel& kernel =
        shadow.kernels.at(context_.source.kernel(launch.kernel).offer.signature.name);
    std::vector<Finding> races;
    std::set<Location> places;
    for (RacePair& pair : pairs) {
        for (const unsigned slot : pair.slots)
            places.insert(shadow.slots[slot].where);
        for (RacePair::Witness& witness : pair.witnesses) {
            witness.path -= std::uint64_t{launch.stamp} << failure_log::stampShift;
            explained_.emplace(launch.kernel, witness.object);
        }
        races.push_back(raceFinding(pair, table, shadow, kernel, range));
    }
    // The race was there before this launch, which only named its other side.
    const auto first = std::ranges::find_if(suspicions_, [&](const auto& suspicion) {
        return suspicion.first.kernel == launch.kernel &&
               std::ranges::any_of(pairs, [&](const RacePair& pair) {
                   return pair.witnesses[0].object == objectOf(suspicion.second);
               });
    });
    addRaces(first != suspicions_.end() ? first->first : launch, shadow, std::move(races));
    std::erase_if(suspicions_, [this](const auto& suspicion) {
        return explained_.contains({suspicion.first.kernel, objectOf(suspicion.second)});
    });
    return places;
}

void TwinRaces::suspect(const protocol::SeenLaunch& launch, SiteFailures failures)
{
    if (!explained_.contains({launch.kernel, objectOf(failures)}))
        suspicions_.emplace_back(launch, std::move(failures));
}

void TwinRaces::finish()
{
    explained_.clear();
    for (const auto& [launch, failures] : std::exchange(suspicions_, {})) {
        const SiteTable& table = context_.source.twin(launch.twin).table;
        const ShadowTable shadow = shadowOf(table);
        Finding race = findingOf<Pass::Races>(failures, table, context_.stepOf(launch));
        if (!isCertainRace(failures, shadow)) {
            context_.add(
                launch, {},
                {{race.where,
                  fmt::format("a suspected race on {} in launch {}, which no later launch "
                              "showed. `clyde check --device` replays launches, and can tell",
                              race.buffer, launch.number)}});
            continue;
        }
        race.advice = "No later launch showed the race again. Run this one with the race check to "
                      "see the other access.";
        // Writes of one value are only worth a warning, and the values are not known.
        const Parameter* buffer =
            context_.source.kernel(launch.kernel).offer.signature.parameter(race.buffer);
        if (buffer != nullptr && !buffer->seemsRead)
            race.severity = Severity::Warning;
        addRaces(launch, shadow, {race});
    }
}

} // namespace clyde
