#include "checks/races/race_findings.h"

#include "log/wording.h"
#include "model/item_values.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

using race_log::Pair;

/// An asynchronous copy is made by a whole group, which its first work-item stands for.
Sample itemOf(std::uint64_t author, const NDRange& range)
{
    const Size3 local = range.local.value_or(Size3{1, 1, 1});
    const std::uint64_t size = volume(local);
    Sample sample{.localId = itemNumbered(author % (size + 1) % size, local),
                  .groupId = itemNumbered(author / (size + 1), range.groups())};
    for (std::size_t axis = 0; axis < 3; ++axis)
        sample.globalId.at(axis) = range.offset.at(axis) +
                                   sample.groupId.at(axis) * local.at(axis) +
                                   sample.localId.at(axis);
    return sample;
}

std::string elementText(const ShadowedObject& object, std::uint64_t byte)
{
    std::string indices;
    std::uint64_t element = byte / object.elementSize;
    for (std::size_t axis = object.shape.size(); axis-- > 0;) {
        const std::uint64_t length =
            axis > 0 ? std::max<std::uint64_t>(object.shape[axis], 1) : UINT64_MAX;
        indices = fmt::format("[{}]{}", element % length, indices);
        element /= length;
    }
    return object.name + indices;
}

void placeInObject(Finding& finding, const ShadowedObject& object, std::uint64_t byte)
{
    finding.buffer = object.name;
    if (!object.isLocal && object.parameter)
        finding.element = static_cast<std::int64_t>(byte / object.elementSize);
}

std::vector<NamedValue> indexValue(const ShadowedObject& object, std::uint64_t byte)
{
    if (object.shape.empty())
        return {};
    return {{"index", {byte / object.elementSize}}};
}

std::string lineText(const Location& where, const Location& from)
{
    return where.file == from.file
               ? fmt::format("line {}", where.line)
               : fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(),
                             where.line);
}

std::string accessName(const ShadowSlot& slot)
{
    return fmt::format("{}{}", slot.isAtomic ? "atomic " : (slot.isCopy ? "asynchronous " : ""),
                       nameOf(slot.kind));
}

std::string authorText(const ShadowSlot& slot, const Sample& item, unsigned dimensions)
{
    const std::string group = idText(item.groupId, dimensions);
    return slot.isCopy
               ? "group " + group
               : fmt::format("work-item {} of group {}", idText(item.globalId, dimensions), group);
}

std::string cureFor(const RacePair& pair, const ShadowTable& shadow, const ShadowedKernel& kernel)
{
    const ShadowSlot& first = shadow.slots[pair.slots[0]];
    const ShadowSlot& second = shadow.slots[pair.slots[1]];
    const bool isLocal = shadow.objects[pair.witnesses[0].object].isLocal;
    const bool isImage = shadow.objects[pair.witnesses[0].object].isImage;
    const std::string fence =
        fmt::format("CLK_{}_MEM_FENCE",
                    isLocal ? "LOCAL" : (isImage && reads(second.kind) ? "IMAGE" : "GLOBAL"));
    const auto& weakBarriers =
        isLocal ? kernel.barriersWithoutLocalFence : kernel.barriersWithoutGlobalFence;
    if (first.storesOtherLanes)
        return "On this driver, a store to a vector's lane by its index rewrites all lanes. Use an "
               "array.";
    if (pair.crossesGroups && first.isAtomic && second.isAtomic)
        return "An atomic is atomic only within its scope. Use memory_scope_device.";
    if (first.isAtomic && second.isAtomic)
        return "An atomic is atomic only within its scope. Use memory_scope_work_group.";
    if (!pair.crossesGroups && (first.isCopy || second.isCopy))
        return fmt::format("A copy lasts until wait_group_events is given its event, and no "
                           "barrier ends it. Accesses before it need barrier({}).",
                           fence);
    if (!pair.differs)
        return "They store the same value, which is harmless on known devices. Let one work-item "
               "store it.";
    if (pair.slots[0] == pair.slots[1])
        return first.kind == AccessKind::Update
                   ? "Use an atomic such as atomic_add, or give each work-item a sum of its own "
                     "and add those up afterwards."
                   : "Give each work-item an element of its own, or let only one of them write.";
    if (first.isAtomic != second.isAtomic)
        return pair.crossesGroups
                   ? "Make both atomic, or move the plain access to a step of its own: no barrier "
                     "orders two work-groups."
                   : fmt::format("Make both atomic, or put barrier({}) between them.", fence);
    if (pair.crossesGroups)
        return "No barrier orders two work-groups. Split the kernel into two steps, or read from "
               "one buffer and write to another.";
    if (!weakBarriers.empty() && !isImage)
        return fmt::format("Put barrier({0}) between them. The barrier on {1} does not order {2} "
                           "memory: it lacks {0}.",
                           fence, lineText(weakBarriers[0], first.where),
                           isLocal ? "local" : "global");
    return fmt::format(
        "Put barrier({}) between them; in a loop, also between one turn and the next.{}", fence,
        first.isVolatile ? " `volatile` orders nothing, and work-items need not run in lock-step."
                         : "");
}

std::uint64_t valueOf(const SiteFailures& failures, std::size_t index)
{
    return std::get<std::uint64_t>(failures.records.at(0).sample.values.at(index).lanes.at(0));
}

/// A site about two copies has the places of all as its detail, and the other's number as its
/// value.
Finding withOtherCopy(Finding finding, const SiteFailures& failures)
{
    if (failures.site->detail.empty())
        return finding;
    const auto places = unpacked<std::vector<Location>>(failures.site->detail);
    finding.related.insert(
        finding.related.begin(),
        {places.at(valueOf(failures, 0) % places.size()), "the earlier copy starts here"});
    finding.otherAccesses = 1;
    for (Sample& sample : finding.samples)
        sample.values.clear();
    return finding;
}

} // namespace

ShadowTable shadowOf(const SiteTable& table)
{
    const auto kept = table.ofPasses.find(Pass::Races);
    return kept != table.ofPasses.end() ? unpacked<ShadowTable>(kept->second) : ShadowTable();
}

void readRacePairs(const ShadowTable& shadow, std::span<const std::uint64_t> results,
                   const NDRange& range, std::vector<RacePair>& pairs)
{
    const std::uint64_t slots = shadow.slots.size();
    if (results.empty())
        return;
    const auto counter = [&](std::uint64_t index) {
        return loadAs<std::uint32_t>(std::as_bytes(results).data() + 4 * index);
    };
    const auto rank = [&](unsigned slot) {
        const ShadowSlot& access = shadow.slots[slot];
        return std::tuple(!writes(access.kind), access.isAtomic, access.where, slot);
    };
    std::set<std::uint64_t> counted;
    for (std::uint64_t i = 0; i < std::min(counter(0), race_log::records); ++i) {
        const auto record =
            results.subspan(race_log::firstRecord(slots) + i * race_log::Pair::Size);
        if (record[Pair::Counter] >= slots * slots * 4 ||
            record[Pair::Object] >= shadow.objects.size())
            continue;
        std::array sides{static_cast<unsigned>(record[Pair::Counter] / 4 / slots),
                         static_cast<unsigned>(record[Pair::Counter] / 4 % slots)};
        RacePair::Witness witness{
            static_cast<unsigned>(record[Pair::Object]),
            record[Pair::Byte],
            {itemOf(record[Pair::Author], range), itemOf(record[Pair::OtherAuthor], range)},
            0,
            record[Pair::Path],
            (record[Pair::Counter] & 2U) != 0,
            (record[Pair::Counter] & 1U) != 0,
            record[Pair::Interval]};
        if (std::pair(rank(sides[1]), orderOf(witness.items[1])) <
            std::pair(rank(sides[0]), orderOf(witness.items[0]))) {
            std::swap(sides[0], sides[1]);
            std::swap(witness.items[0], witness.items[1]);
            witness.noticingSide = 1;
        }
        const auto found = std::ranges::find(pairs, sides, &RacePair::slots);
        RacePair& pair = found != pairs.end() ? *found : pairs.emplace_back(RacePair{sides});
        pair.count +=
            counted.insert(record[Pair::Counter]).second ? counter(1 + record[Pair::Counter]) : 0;
        pair.crossesGroups = pair.crossesGroups || witness.crossesGroups;
        pair.differs = pair.differs || witness.differs;
        pair.witnesses.push_back(std::move(witness));
    }
    for (RacePair& pair : pairs)
        std::ranges::sort(pair.witnesses, {}, [](const RacePair::Witness& witness) {
            return std::tuple(!witness.differs, !witness.crossesGroups, witness.byte,
                              orderOf(witness.items[0]), orderOf(witness.items[1]),
                              witness.interval);
        });
}

Finding raceFinding(const RacePair& pair, const SiteTable& table, const ShadowTable& shadow,
                    const ShadowedKernel& kernel, const NDRange& range)
{

    const RacePair::Witness& witness = pair.witnesses.at(0);
    const ShadowSlot& first = shadow.slots[pair.slots[0]];
    const ShadowSlot& second = shadow.slots[pair.slots[1]];
    const ShadowedObject& object = shadow.objects[witness.object];
    const std::string element = elementText(object, witness.byte);
    const std::string other = authorText(second, witness.items[1], range.dimensions);
    Finding finding{
        .kind = FindingKind::DataRace,
        .message = fmt::format(
            "data race on {}: {} by {}, and {} {} by {}", element, accessName(first),
            authorText(first, witness.items[0], range.dimensions), accessName(second),
            first.where == second.where ? "here" : "on " + lineText(second.where, first.where),
            other),
        .where = first.where,
        .severity = pair.differs ? Severity::Error : Severity::Warning,
        .advice = cureFor(pair, shadow, kernel),
        .count = pair.count,
        .countIsExact = false,
        .related = {{second.where,
                     fmt::format("{} of {} by {} races with {}", accessName(second), element, other,
                                 lineText(first.where, second.where))}},
        .dimensions = range.dimensions,
        .otherAccesses = 1,
        .function = table.functions.at(first.function).name};
    placeInObject(finding, object, witness.byte);
    finding.related.insert(finding.related.end(), first.macros.begin(), first.macros.end());
    for (Note& caller :
         callersOf(table, (witness.noticingSide == 0 ? first : second).function, witness.path))
        finding.related.push_back(std::move(caller));

    for (const RacePair::Witness& each : pair.witnesses) {
        Sample& sample = finding.samples.emplace_back(each.items[0]);
        sample.values = indexValue(object, each.byte);
        sample.touch = {each.byte, object.granule,
                        each.crossesGroups ? std::nullopt : std::optional(each.interval)};
        sample.partner = each.items[1].globalId;
        NamedValue& partner = sample.values.emplace_back(NamedValue{"other work-item"});
        partner.lanes.assign(each.items[1].globalId.begin(),
                             each.items[1].globalId.begin() + range.dimensions);
    }
    keepLowestSamples(finding.samples);
    return finding;
}

Note uncheckedRace(const Finding& race, const Note& order)
{
    const Location other = placesOf(race).back();
    return {race.where,
            fmt::format("whether `{}` on {} orders this access to {}{}", order.message,
                        lineText(order.where, race.where), race.buffer,
                        other == race.where ? "" : " with that on " + lineText(other, race.where))};
}

unsigned objectOf(const SiteFailures& failures)
{
    return static_cast<unsigned>(valueOf(failures, 0));
}

bool isCertainRace(const SiteFailures& failures, const ShadowTable& shadow)
{
    const ShadowedObject& object = shadow.objects.at(objectOf(failures));
    return object.firstRunIsExact &&
           (!object.isLocal || valueOf(failures, 2) < shadow.nearIntervals);
}

template <>
Finding findingOf<Pass::Races>(const SiteFailures& failures, const SiteTable& table,
                               const StepReport& step)
{
    Finding finding = plainFinding(failures, table, step);
    if (!isShadowSite(*failures.site))
        return withOtherCopy(std::move(finding), failures);
    const ShadowedObject object = shadowOf(table).objects.at(objectOf(failures));
    const std::string element = elementText(object, valueOf(failures, 1));
    placeInObject(finding, object, valueOf(failures, 1));
    for (Sample& sample : finding.samples) {
        const auto byte = std::get<std::uint64_t>(sample.values.at(1).lanes.at(0));
        sample.values = indexValue(object, byte);
        sample.touch = {byte, object.granule};
    }
    if (finding.kind == FindingKind::Uninitialized) {
        finding.message = fmt::format("{} of {}, which nothing has written",
                                      nameOf(failures.site->access), element);
        finding.advice =
            "Local memory starts with whatever the last work-group left. Set it first.";
        return finding;
    }
    finding.message = fmt::format(
        "data race on {}: {} by work-item {}, and an earlier access by another", element,
        nameOf(failures.site->access), idText(finding.samples.at(0).globalId, finding.dimensions));
    finding.advice = "A second run, to find the other access, did not show the race again.";
    finding.countIsExact = false;
    return finding;
}

void mergeRaces(std::vector<Finding>& findings)
{
    std::set<std::pair<std::optional<unsigned>, Location>> racing;
    for (const Finding& finding : findings)
        if (finding.kind == FindingKind::DataRace)
            for (const Location& place : placesOf(finding))
                racing.emplace(finding.step, place);
    // Whether a racing read finds a value is luck, and so no finding of its own.
    std::erase_if(findings, [&](const Finding& finding) {
        return finding.kind == FindingKind::Uninitialized && canListItems(finding) &&
               racing.contains({finding.step, finding.where});
    });

    std::vector<Finding> merged;
    for (Finding& finding : findings) {
        const auto same = std::ranges::find_if(merged, [&](const Finding& other) {
            return finding.otherAccesses > 0 && other.otherAccesses > 0 &&
                   std::tie(other.where, other.step, other.buffer) ==
                       std::tie(finding.where, finding.step, finding.buffer);
        });
        if (same == merged.end()) {
            merged.push_back(std::move(finding));
            continue;
        }
        if (finding.severity == Severity::Error && same->severity == Severity::Warning)
            std::swap(finding, *same);
        same->count += finding.count;
        same->related.insert(same->related.begin() + same->otherAccesses, finding.related.begin(),
                             finding.related.begin() + finding.otherAccesses);
        same->otherAccesses += finding.otherAccesses;
    }
    findings = std::move(merged);
}

} // namespace clyde
