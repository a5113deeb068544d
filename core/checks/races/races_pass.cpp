// Finds data races with shadow words, in two runs.
//
// In the first, each granule of memory has one word that sums up its accesses: who made one, in
// which barrier interval, of which kinds, and whether there were others. That is enough to tell
// whether the granule has a race, in whatever order the accesses come, but not between which
// lines. So if it finds one, a second run gives each place in the source a word of its own, for
// the racy objects only. That finds every pair of places, again in any order.
//
// The second run is the judge. The first may therefore suspect too much, and saves memory and time
// by it: it does not tell the parts of an element apart, its count of barriers may wrap, and it
// knows no sub-groups.
//
// On request, a run like one of these marks every work-item that fails at one place instead.

#include "checks/races/copy_watch.h"
#include "embedded/narrowAtomicsSource.h"
#include "embedded/raceMarksSource.h"
#include "embedded/racePairsSource.h"
#include "embedded/raceTouchSource.h"
#include "embedded/raceWordsSource.h"
#include "embedded/racesSource.h"
#include "embedded/wideAtomicsSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Hidden = protocol::HiddenArgument::Kind;

protocol::HiddenArgument own(ShadowArgument which, unsigned object = 0)
{
    return {Hidden::Own, static_cast<unsigned>(which), object};
}

std::string constantTable(std::string_view name, const std::vector<std::string>& values)
{
    return fmt::format("__constant uint __clyde_{}[] = {{{}}};\n", name, join(values, ", "));
}

class RaceCheck {
public:
    explicit RaceCheck(Rewriting& rewriting)
        : rewriting_(rewriting), edits_(rewriting.edits), plan_(planShadow(rewriting)),
          touches_(rewriting, plan_)
    {
    }

    void run()
    {
        if (plan_.accesses.empty())
            return;
        addDeviceCode();
        for (const Function& function : rewriting_.program.functions)
            placeGlobals(function);
        passItemState(rewriting_, "__clyde_races", "__clyde_race",
                      [this](const Function& kernel) { return frameOf(kernel); });
        watchCopies(rewriting_, plan_, touches_);
        rewriting_.forEachCheckedNode([this](const Node& node, const Function&) {
            if (node.calls(Role::Barrier) && !node.children.empty())
                countBarrier(node);
        });
        for (unsigned object = 0; object < plan_.variables.size(); ++object)
            if (const Node* declarator = plan_.variables[object]->declarator;
                declarator != nullptr && isShadowed(object))
                edits_.wrap(*declarator->parent, "", placeOf(object));
        for (const SharedAccess& shared : plan_.accesses)
            if (shared.access.count == nullptr)
                touches_.watch(shared);
        for (const Function* kernel : rewriting_.launched())
            if (sparesLaterGroups(*kernel))
                encloseBody(edits_, *kernel, "__CLYDE_FOR_EITHER_GROUP ");
        rewriting_.result().table.ofPasses[Pass::Races] = packed(plan_.table);
    }

private:
    bool isShadowed(unsigned object) const { return plan_.table.objects[object].words > 0; }
    bool pinpoints() const { return !plan_.table.slots.empty(); }

    void addDeviceCode()
    {
        const ShadowTable& table = plan_.table;
        const DriverTraits& driver = rewriting_.request.target.driver;
        const auto readsImage = [](const SharedAccess& shared) {
            return shared.isImage() && !shared.writes();
        };
        touches_.defineModes();
        rewriting_.defineOnDevice("READS_IMAGES",
                                  std::ranges::any_of(plan_.accesses, readsImage) ? 1 : 0);
        rewriting_.defineOnDevice("SUB_GROUPS", plan_.followsSubGroups ? 1 : 0);
        rewriting_.defineOnDevice("WIDE_ATOMICS", driver.lacksWideAtomics ? 0 : 1);
        rewriting_.defineOnDevice("SHADOWED", table.objects.size());
        rewriting_.defineOnDevice("ITEM_BITS", std::min(plan_.itemBits, 20U));
        rewriting_.defineOnDevice("HAS_NEAR", table.hasNearWords ? 1 : 0);
        rewriting_.defineOnDevice("SERIAL_GROUPS", driver.runsGroupsSerially ? 1 : 0);
        rewriting_.defineOnDevice("SLOTS", table.slots.size());
        rewriting_.defineOnDevice("WAITING_WORDS", table.marksItems ? race_marks::waitingWords : 0);
        rewriting_.addDeviceCode(embedded::raceWordsSource);
        rewriting_.addDeviceCode(driver.lacksWideAtomics ? embedded::narrowAtomicsSource
                                                         : embedded::wideAtomicsSource);
        rewriting_.addDeviceCode(embedded::racesSource);
        if (pinpoints())
            addSlotTables();
        if (table.marksItems) {
            rewriting_.addDeviceCode(embedded::raceMarksSource);
        } else if (pinpoints()) {
            rewriting_.defineOnDevice("PAIR_RECORDS", race_log::records);
            rewriting_.defineOnDevice("RECORDS_OF_PAIR", race_log::recordsOfPair);
            rewriting_.defineOnDevice("PAIR_WORDS", race_log::Pair::Size);
            rewriting_.defineOnDevice("FIRST_PAIR_RECORD",
                                      race_log::firstRecord(table.slots.size()));
            rewriting_.addDeviceCode(
                withLayouts<race_log::Pair, race_log::Entry>(embedded::racePairsSource));
        }
        rewriting_.addDeviceCode(embedded::raceTouchSource);
    }

    void addSlotTables()
    {
        const std::vector<ShadowSlot>& slots = plan_.table.slots;
        const auto number = [](unsigned value) { return std::to_string(value); };
        const auto kind = [](const ShadowSlot& slot) {
            // The most that it may race with.
            const bool isAtomic = slot.isAtomic && !slot.hasScope;
            return kindOnDevice(isAtomic, writes(slot.kind));
        };
        const auto isAsked = [this](const ShadowSlot& slot) {
            return slot.where == plan_.markedPlace ? "1" : "0";
        };
        rewriting_.defineOnDevice("ENTRY_WORDS", race_log::entryWords(plan_.followsSubGroups));
        rewriting_.addDeviceCode(constantTable("first_slots", mapped(plan_.firstSlots, number)) +
                                 constantTable("slot_counts", mapped(plan_.slotCounts, number)) +
                                 constantTable("slot_kinds", mapped(slots, kind)));
        if (plan_.table.marksItems)
            rewriting_.addDeviceCode(constantTable("asked_slots", mapped(slots, isAsked)));
    }

    bool sparesLaterGroups(const Function& kernel) const
    {
        const auto isAlike = [this](unsigned object) {
            return plan_.table.objects[object].isAlikeInAllGroups;
        };
        return !rewriting_.request.target.driver.dislikesConditionalBarriers &&
               std::ranges::any_of(objectsOf(kernel), isAlike);
    }

    std::string placeOf(unsigned object) const
    {
        const Variable& variable = *plan_.variables[object];
        return fmt::format(" __clyde_race->objects[{}].base = (ulong){}{}; ", object,
                           variable.isParameter ? "" : "&", variable.name);
    }

    void placeGlobals(const Function& function)
    {
        // A program-scope variable may be declared below the kernel, which then cannot name it.
        for (unsigned object = 0; object < plan_.variables.size(); ++object) {
            const Variable* variable = plan_.variables[object];
            if (variable->function == nullptr && isShadowed(object) &&
                anyNode(*function.body,
                        [&](const Node& node) { return node.variable == variable; }))
                edits_.beforeStatement(*function.body, placeOf(object));
        }
    }

    /// The hidden parameters through which the host says where the shadow lies.
    std::vector<std::pair<std::string, protocol::HiddenArgument>>
    layoutOf(const Function& kernel) const
    {
        std::vector<std::pair<std::string, protocol::HiddenArgument>> parameters{
            {"__global ulong* __clyde_far", {Hidden::Scratch}},
            {"__local uint* __clyde_near_words", own(ShadowArgument::NearWords)},
            {"ulong __clyde_near_count", own(ShadowArgument::NearCount)},
            {"__global ulong* __clyde_results", {Hidden::Results}},
            {"ulong __clyde_window_first", own(ShadowArgument::WindowFirst)},
            {"ulong __clyde_window_words", own(ShadowArgument::WindowWords)},
            {"ulong __clyde_group_words", own(ShadowArgument::GroupWords)}};
        for (const unsigned object : objectsOf(kernel)) {
            parameters.push_back({fmt::format("ulong __clyde_first{}", object),
                                  own(ShadowArgument::FirstWordOf, object)});
            if (const auto& parameter = plan_.table.objects[object].parameter)
                parameters.push_back(
                    {fmt::format("ulong __clyde_size{}", object), {Hidden::SizeOf, *parameter}});
        }
        return parameters;
    }

    std::vector<unsigned> objectsOf(const Function& kernel) const
    {
        const auto entry = plan_.table.kernels.find(kernel.name);
        std::vector<unsigned> objects =
            entry != plan_.table.kernels.end() ? entry->second.objects : std::vector<unsigned>();
        std::erase_if(objects, [this](unsigned object) { return !isShadowed(object); });
        return objects;
    }

    KernelFrame frameOf(const Function& kernel) const
    {
        std::string start =
            "__clyde_begin(__clyde_race, __clyde_far, __clyde_near_words, __clyde_near_count, "
            "__clyde_results, __clyde_window_first, __clyde_window_words, __clyde_group_words); ";
        for (const unsigned object : objectsOf(kernel)) {
            const ShadowedObject& shadowed = plan_.table.objects[object];
            start += fmt::format("__clyde_race->objects[{0}].first_word = __clyde_first{0}; "
                                 "__clyde_race->objects[{0}].size = {1}; ",
                                 object,
                                 shadowed.parameter ? fmt::format("__clyde_size{}", object)
                                                    : std::to_string(shadowed.size));
            if (shadowed.parameter && !shadowed.isImage)
                start += placeOf(object);
        }
        return {layoutOf(kernel), start};
    }

    void countBarrier(const Node& barrier)
    {
        edits_.wrap(barrier, "(",
                    fmt::format(", __clyde_pass_{}barrier(__clyde_race, {}))",
                                isBarrier(barrier) ? "" : "sub_group_",
                                fenceFlagsOf(edits_, barrier)));
    }

    Rewriting& rewriting_;
    Edits& edits_;
    ShadowPlan plan_;
    Touches touches_;
};

} // namespace

template <>
void instrument<Pass::Races>(Rewriting& rewriting)
{
    RaceCheck(rewriting).run();
}

} // namespace clyde::frontend
