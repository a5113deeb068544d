#include "checks/races/touches.h"

#include "frontend/instrument/image_access.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// The bits of an access's `mode`, and last those of its outcome.
constexpr std::array modeNames{"READ",           "WRITE",           "ATOMIC_READ",   "ATOMIC_WRITE",
                               "GROUP_SCOPE",    "SUB_GROUP_SCOPE", "LOCAL",         "IMAGE",
                               "SETS",           "NEEDS_SET",       "NEEDS_ANY_SET", "ALONE",
                               "WHOLE_GRANULES", "IN_RANGE",        "COPIES",        "COMES_LAST",
                               "FIRST_GROUP",    "RACED",           "UNSET",         "WAS_SET"};

/// What a plain store stores; null for any other access.
const Node* storedValueOf(const SharedAccess& shared)
{
    const Node& node = *shared.access.node;
    if (node.is(Node::Kind::Assign, "="))
        return &node.child(1);
    if (shared.writes() && node.calls(Role::VectorAccess))
        return &node.child(0);
    return (shared.writes() && shared.isImage()) || node.calls(Role::Atomic, Operation::Initialise)
               ? node.children.back()
               : nullptr;
}

} // namespace

std::string kindOnDevice(bool isAtomic, bool writes)
{
    return fmt::format("__CLYDE_{}{}", isAtomic ? "ATOMIC_" : "", writes ? "WRITE" : "READ");
}

void Touches::defineModes()
{
    for (std::size_t bit = 0; bit < modeNames.size(); ++bit)
        rewriting_.defineOnDevice(modeNames.at(bit), 1U << bit);
}

std::string Touches::argumentsOf(const SharedAccess& shared, const SharedAccess::Target& target,
                                 const std::string& moreMode) const
{
    const Access& access = shared.access;
    const ShadowedObject& object = plan_.table.objects[target.object];
    const ExpressionType& type = access.node->kind == Node::Kind::Call && access.pointer != nullptr
                                     ? *access.pointer->type->element
                                     : *access.target->type;
    // Padding is never set, and a struct is often copied with a field left out.
    const bool mayHaveGaps = type.kind == ExpressionType::Kind::Struct || type.lanes == 3;
    const std::initializer_list<std::pair<bool, const char*>> flags{
        {object.isLocal, "LOCAL"},
        {object.isImage, "IMAGE"},
        {object.isLocal && (shared.overwrites() || (shared.writes() && !shared.isAtomic)), "SETS"},
        {target.needsSet, "NEEDS_SET"},
        {mayHaveGaps, "NEEDS_ANY_SET"},
        {target.isAlone, "ALONE"},
        {target.coversWholeGranules, "WHOLE_GRANULES"},
        {shared.isInRange, "IN_RANGE"},
        {access.count != nullptr, "COPIES"},
        {object.isAlikeInAllGroups, "FIRST_GROUP"}};
    std::string mode = shared.mayNotWrite()
                           ? moreMode
                           : kindOnDevice(shared.isAtomic, shared.writes()) + " | " + moreMode;
    for (const auto& [holds, name] : flags)
        mode += holds ? fmt::format(" | __CLYDE_{}", name) : "";
    return fmt::format("__clyde_race, {}, {}, {}, {}, __clyde_path", target.object, mode,
                       object.granule, target.slot);
}

std::string Touches::scopeOf(const SharedAccess& shared)
{
    if (shared.scope == nullptr)
        return "0";
    const std::string scope = edits_.hoist(*shared.scope, *shared.access.node);
    const std::string ofGroup =
        fmt::format("({} == memory_scope_work_group ? __CLYDE_GROUP_SCOPE : 0)", scope);
    return !plan_.namesSubGroupScope
               ? ofGroup
               : fmt::format("({} == memory_scope_sub_group ? __CLYDE_SUB_GROUP_SCOPE : {})", scope,
                             ofGroup);
}

std::string Touches::storedBy(const SharedAccess& shared, const SharedAccess::Piece& piece)
{
    const Node* value = storedValueOf(shared);
    if (value == nullptr || shared.storesOtherLanes || plan_.table.slots.empty() ||
        plan_.table.marksItems)
        return "__CLYDE_NO_STORE";
    const ExpressionType& type = *value->type;
    const std::uint64_t filled = type.lanes == 3 ? type.size / 4 * 3 : type.size;
    // A call may convert what it stores, and leaves a 3-vector's padding out.
    const bool isCall = shared.access.node->kind == Node::Kind::Call;
    return fmt::format("__clyde_store_of((__private const uchar*)&{} + {}, {}, {})",
                       edits_.hoist(*value, *shared.access.node), piece.offsetInValue,
                       isCall ? filled : piece.size, filled - piece.offsetInValue);
}

std::string Touches::addressIn(const SharedAccess& shared, const ShadowedObject& object)
{
    const Node& node = *shared.access.node;
    if (shared.isImage()) {
        const ImageCall image(node);
        return image.pixelNumber(image.hoistCoordinates(edits_));
    }
    std::string address =
        addressOf(edits_, shared.access, object.isLocal ? Space::Local : Space::Global);
    if (shared.laneIndex == nullptr)
        return address;
    return fmt::format("({} + (ulong){} * {})", address, edits_.hoist(*shared.laneIndex, node),
                       shared.pieces[0].size);
}

std::string Touches::withReports(const SharedAccess& shared, const SharedAccess::Target& target,
                                 const std::string& touch, const Node& user,
                                 const Function& function)
{
    const std::string outcome = edits_.declare(user, "uint {}");
    std::string text = fmt::format("{} = {}, ", outcome, touch);
    const auto reportIf = [&](const char* bit, FindingKind kind) {
        const Offset focus = focusOf(shared.access);
        std::string report = "0";
        if (!plan_.table.marksItems)
            report = rewriting_.report(
                {.kind = kind, .access = shared.access.kind}, focus, user, function,
                {Recorded::word(std::to_string(target.object)),
                 Recorded::word("__clyde_race->failed_at"),
                 Recorded::word("__clyde_race->stamps[1] >> (63 - clz(__clyde_one_interval()))")});
        else if (kind == FindingKind::Uninitialized &&
                 rewriting_.map.locate(focus) == plan_.markedPlace)
            report = "__clyde_mark(__clyde_race->results, __clyde_race->stamps[1])";
        text += fmt::format("__CLYDE_UNLIKELY({} & __CLYDE_{}) ? {} : 0, ", outcome, bit, report);
    };
    if (!target.isAlone && plan_.table.slots.empty())
        reportIf("RACED", FindingKind::DataRace);
    if (target.needsSet)
        reportIf("UNSET", FindingKind::Uninitialized);
    return text;
}

std::string Touches::touchesOf(const SharedAccess& shared, const std::string& writesIf)
{
    std::string mode = scopeOf(shared);
    if (!writesIf.empty())
        mode += fmt::format(" | ({} ? {} : {})", writesIf, kindOnDevice(shared.isAtomic, true),
                            kindOnDevice(shared.isAtomic, false));
    std::string text;
    for (const SharedAccess::Target& target : shared.targets) {
        const std::string address = addressIn(shared, plan_.table.objects[target.object]);
        const std::vector<std::string> calls =
            mapped(shared.pieces, [&](const SharedAccess::Piece& piece) {
                return fmt::format("__clyde_touch({}, {}, {} + {}, {})",
                                   argumentsOf(shared, target, mode), storedBy(shared, piece),
                                   address, piece.offset, piece.size);
            });
        text +=
            withReports(shared, target, join(calls, " | "), *shared.access.node, *shared.function);
    }
    return text;
}

void Touches::watch(const SharedAccess& shared)
{
    const Node& node = *shared.access.node;
    if (shared.isImage())
        std::for_each(node.children.begin() + 1, node.children.end(),
                      [&](const Node* operand) { edits_.hoist(*operand, node); });
    else
        hoistOperands(edits_, shared.access);
    if (!shared.mayNotWrite())
        return edits_.wrap(node, "(" + touchesOf(shared, ""), ")");
    // Only its result tells whether it has written to its object, or else to its expected value.
    edits_.capture(node, [&](const std::string& result) {
        const bool returnsOld = node.builtin.operation == Operation::CompareExchange;
        const std::string succeeded =
            returnsOld ? fmt::format("({} == {})", result, edits_.hoist(node.child(1), node))
                       : result;
        return touchesOf(shared, (shared.isAtomic ? "" : "!") + succeeded) + "0";
    });
}

} // namespace clyde::frontend
