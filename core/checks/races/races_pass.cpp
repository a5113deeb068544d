// Finds data races with shadow words, in two runs.
//
// In the first, each granule of memory has one word that sums up its accesses: who made one, in
// which barrier interval, of which kinds, and whether there were others. That is enough to tell
// whether the granule has a race, in whatever order the accesses come, but not between which
// lines. So if it finds one, a second run gives each place in the source a word of its own, for
// the racy objects only. That finds every pair of places, again in any order.
//
// The second run is the judge. The first may therefore suspect too much, and saves memory and time
// by it: it does not tell the parts of an element apart, and its count of barriers may wrap.
//
// On request, a run like one of these marks every work-item that fails at one place instead.

#include "checks/races/shadow_plan.h"
#include "embedded/raceMarksSource.h"
#include "embedded/racePairsSource.h"
#include "embedded/raceTouchSource.h"
#include "embedded/racesSource.h"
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

/// The bits of an access's `mode`, and last those of its outcome.
constexpr std::array modeNames{"READ",        "WRITE",          "ATOMIC_READ", "ATOMIC_WRITE",
                               "LOCAL",       "SETS",           "NEEDS_SET",   "NEEDS_ANY_SET",
                               "ALONE",       "WHOLE_GRANULES", "IN_RANGE",    "COPIES",
                               "FIRST_GROUP", "RACED",          "UNSET",       "WAS_SET"};

protocol::HiddenArgument own(ShadowArgument which, unsigned object = 0)
{
    return {Hidden::Own, static_cast<unsigned>(which), object};
}

std::string kindOf(bool isAtomic, bool writes)
{
    return fmt::format("__CLYDE_{}{}", isAtomic ? "ATOMIC_" : "", writes ? "WRITE" : "READ");
}

/// Whether the access gives all of its bytes a value that does not come from their old one.
bool overwrites(const SharedAccess& shared)
{
    return !shared.access.reads() || shared.access.node->calls(Role::Atomic, Operation::Exchange);
}

std::string constantTable(std::string_view name, const std::vector<std::string>& values)
{
    return fmt::format("__constant uint __clyde_{}[] = {{{}}};\n", name, join(values, ", "));
}

class RaceCheck {
public:
    explicit RaceCheck(Rewriting& rewriting)
        : rewriting_(rewriting), edits_(rewriting.edits), plan_(planShadow(rewriting))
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
        rewriting_.forEachCheckedNode([this](const Node& node, const Function&) {
            if (isBarrier(node))
                countBarrier(node);
        });
        for (unsigned object = 0; object < plan_.variables.size(); ++object)
            if (const Node* declarator = plan_.variables[object]->declarator;
                declarator != nullptr && isShadowed(object))
                edits_.wrap(*declarator->parent, "", placeOf(object));
        for (const SharedAccess& shared : plan_.accesses)
            watch(shared);
        for (const Function* kernel : rewriting_.launched())
            if (sparesLaterGroups(*kernel))
                splitBody(*kernel);
        rewriting_.result().table.ofPasses[Pass::Races] = packed(plan_.table);
    }

private:
    bool isShadowed(unsigned object) const { return plan_.table.objects[object].words > 0; }
    bool pinpoints() const { return !plan_.table.slots.empty(); }

    void addDeviceCode()
    {
        const ShadowTable& table = plan_.table;
        for (std::size_t bit = 0; bit < modeNames.size(); ++bit)
            rewriting_.defineOnDevice(modeNames.at(bit), 1U << bit);
        rewriting_.defineOnDevice("SHADOWED", table.objects.size());
        rewriting_.defineOnDevice("ITEM_BITS", std::min(plan_.itemBits, 20U));
        rewriting_.defineOnDevice("HAS_NEAR", table.hasNearWords ? 1 : 0);
        rewriting_.defineOnDevice("SERIAL_GROUPS",
                                  rewriting_.request.target.driver.runsGroupsSerially ? 1 : 0);
        rewriting_.defineOnDevice("SLOTS", table.slots.size());
        rewriting_.defineOnDevice("WAITING_WORDS", table.marksItems ? race_marks::waitingWords : 0);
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
            rewriting_.addDeviceCode(withLayouts<race_log::Pair>(embedded::racePairsSource));
        }
        rewriting_.addDeviceCode(embedded::raceTouchSource);
    }

    void addSlotTables()
    {
        const std::vector<ShadowSlot>& slots = plan_.table.slots;
        const auto number = [](unsigned value) { return std::to_string(value); };
        const auto kind = [](const ShadowSlot& slot) {
            return kindOf(slot.isAtomic, writes(slot.kind));
        };
        const auto isAsked = [this](const ShadowSlot& slot) {
            return slot.where == plan_.markedPlace ? "1" : "0";
        };
        rewriting_.defineOnDevice("ENTRY_WORDS", race_log::entryWords);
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
               std::ranges::any_of(objectsOf(kernel), isAlike) &&
               !anyNode(*kernel.body, [](const Node& node) { return node.kind == Kind::Goto; });
    }

    /// From after the last declaration that may not stand in a block.
    void splitBody(const Function& kernel)
    {
        const Node* first = nullptr;
        for (const Node* statement : kernel.body->children) {
            if (anyNode(*statement, needsKernelScope))
                first = nullptr;
            else if (first == nullptr)
                first = statement;
        }
        if (first == nullptr)
            return;
        edits_.beforeStatement(*first, "__CLYDE_FOR_EITHER_GROUP ");
        edits_.insert(kernel.body->end - 1, "}");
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
            if (shadowed.parameter)
                start += placeOf(object);
        }
        return {layoutOf(kernel), start};
    }

    void countBarrier(const Node& barrier)
    {
        const std::string flags = fenceFlagsOf(edits_, barrier);
        // The shadow counts on no work-item starting an interval before all have ended the last.
        const std::string wait =
            barrier.calls(Role::Wait) ? fmt::format(", barrier({})", flags) : "";
        edits_.wrap(barrier, "(",
                    fmt::format("{}, __clyde_pass_barrier(__clyde_race, {}))", wait, flags));
    }

    std::string modeOf(const SharedAccess& shared, const SharedAccess::Target& target) const
    {
        const Access& access = shared.access;
        const bool isLocal = plan_.table.objects[target.object].isLocal;
        const ExpressionType& type =
            access.node->kind == Kind::Call ? *access.pointer->type->element : *access.target->type;
        // Padding is never set, and a struct is often copied with a field left out.
        const bool mayHaveGaps = type.kind == ExpressionType::Kind::Struct || type.lanes == 3;
        const std::initializer_list<std::pair<bool, const char*>> flags{
            {isLocal, "LOCAL"},
            {isLocal && (overwrites(shared) || (shared.writes() && !shared.isAtomic)), "SETS"},
            {needsSet(shared, target), "NEEDS_SET"},
            {mayHaveGaps, "NEEDS_ANY_SET"},
            {target.isAlone, "ALONE"},
            {target.coversWholeGranules, "WHOLE_GRANULES"},
            {shared.isInRange, "IN_RANGE"},
            {access.count != nullptr, "COPIES"},
            {plan_.table.objects[target.object].isAlikeInAllGroups, "FIRST_GROUP"}};
        std::string mode = kindOf(shared.isAtomic, shared.writes());
        for (const auto& [holds, name] : flags)
            mode += holds ? fmt::format(" | __CLYDE_{}", name) : "";
        return mode;
    }

    bool needsSet(const SharedAccess& shared, const SharedAccess::Target& target) const
    {
        return plan_.table.objects[target.object].isLocal && !overwrites(shared) && !pinpoints();
    }

    /// An expression for a digest of what a plain store stores, and else 0.
    std::string digestOf(const SharedAccess& shared, const std::string& address)
    {
        const Node& node = *shared.access.node;
        const Node* value = node.is(Kind::Assign, "=") ? &node.child(1) : nullptr;
        if (node.calls(Role::VectorAccess) && shared.writes())
            value = &node.child(0);
        if (value == nullptr || !pinpoints() || plan_.table.marksItems)
            return "0";
        const ExpressionType& type = *value->type;
        return fmt::format(
            "__clyde_digest((__private const uchar*)&{}, {}, {} - __clyde_race->objects[{}].base)",
            edits_.hoist(*value, node), type.lanes == 3 ? type.size / 4 * 3 : type.size, address,
            shared.targets[0].object);
    }

    std::string touch(const SharedAccess& shared, const SharedAccess::Target& target)
    {
        const Access& access = shared.access;
        const Node& node = *access.node;
        const ShadowedObject& object = plan_.table.objects[target.object];
        std::string address =
            addressOf(edits_, access, object.isLocal ? Space::Local : Space::Global);
        if (shared.laneIndex != nullptr)
            address = fmt::format("({} + (ulong){} * {})", address,
                                  edits_.hoist(*shared.laneIndex, node), shared.pieces[0].size);
        std::vector<std::string> calls;
        for (const SharedAccess::Piece& piece : shared.pieces) {
            std::string arguments =
                fmt::format("__clyde_race, {}, {}, {}, {}, __clyde_path, {}, {} + {}, {}",
                            target.object, modeOf(shared, target), object.granule, target.slot,
                            digestOf(shared, address), address, piece.offset, piece.size);
            if (access.count != nullptr)
                arguments += fmt::format(
                    ", {}, (ulong){} * {}", edits_.hoist(*access.count, node),
                    access.spacing != nullptr ? edits_.hoist(*access.spacing, node) : "1",
                    piece.size);
            calls.push_back(fmt::format("__clyde_touch{}({})",
                                        access.count != nullptr ? "_copy" : "", arguments));
        }
        return join(calls, " | ");
    }

    std::string reportOf(const SharedAccess& shared, const SharedAccess::Target& target,
                         FindingKind kind)
    {
        if (plan_.table.marksItems)
            return kind == FindingKind::Uninitialized &&
                           rewriting_.map.locate(focusOf(shared.access)) == plan_.markedPlace
                       ? "__clyde_mark(__clyde_race->results, __clyde_race->stamps[1])"
                       : "0";
        return rewriting_.report(
            {.kind = kind, .access = shared.access.kind}, focusOf(shared.access),
            *shared.access.node, *shared.function,
            {Recorded::word(std::to_string(target.object)),
             Recorded::word("__clyde_race->failed_at"),
             Recorded::word("__clyde_race->stamps[1] / __clyde_one_interval()")});
    }

    void watch(const SharedAccess& shared)
    {
        const Access& access = shared.access;
        const Node& node = *access.node;
        hoistOperands(edits_, access);
        std::string before;
        for (const SharedAccess::Target& target : shared.targets) {
            const std::string outcome = edits_.declare(node, "uint {}");
            before += fmt::format("{} = {}, ", outcome, touch(shared, target));
            const auto reportIf = [&](const char* bit, FindingKind kind) {
                before += fmt::format("__CLYDE_UNLIKELY({} & __CLYDE_{}) ? {} : 0, ", outcome, bit,
                                      reportOf(shared, target, kind));
            };
            if (!target.isAlone && !pinpoints())
                reportIf("RACED", FindingKind::DataRace);
            if (needsSet(shared, target))
                reportIf("UNSET", FindingKind::Uninitialized);
        }
        edits_.wrap(node, "(" + before, ")");
    }

    Rewriting& rewriting_;
    Edits& edits_;
    ShadowPlan plan_;
};

} // namespace

template <>
void instrument<Pass::Races>(Rewriting& rewriting)
{
    RaceCheck(rewriting).run();
}

} // namespace clyde::frontend
