#include "checks/bounds/provenance.h"
#include "frontend/instrument/pass.h"
#include "frontend/syntax/access.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

// Guards each access that is not proved: a bad read gives zero, and a bad write is dropped. The
// guard goes round the load or the store itself, so forming an address is never checked.
namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Claim = Proofs::Claim;

/// The axis whose global id `index` is, through variables that never change.
std::optional<int> globalIdAxis(const Node& index)
{
    const Node& node = withoutParens(index);
    if (node.kind == Kind::Cast)
        return globalIdAxis(node.child(0));
    if (node.calls(Role::WorkItem, Operation::GlobalId) && node.child(0).integer)
        return static_cast<int>(node.child(0).integer.value_or(0));
    const Variable* variable = variableOf(node);
    if (variable == nullptr || variable->isModified || variable->declarator == nullptr ||
        variable->declarator->children.empty() || isInside(node, *variable->declarator))
        return std::nullopt;
    return globalIdAxis(variable->declarator->child(0));
}

int unguardedAxisOf(const Access& access, const Function& function)
{
    if (!function.kernel || access.indices.size() != 1 || variableOf(*access.pointer) == nullptr)
        return -1;
    const bool isGuarded = anyNode(*function.body, [&](const Node& node) {
        const bool chooses =
            node.kind == Kind::If || node.kind == Kind::Conditional || node.isLogical();
        return (chooses && isInside(*access.node, node)) ||
               (node.kind == Kind::Return && node.begin < access.node->begin);
    });
    return isGuarded ? -1 : globalIdAxis(*access.indices[0].value).value_or(-1);
}

std::string arrayName(const Node& array)
{
    const Node& node = withoutParens(array);
    if (node.kind == Kind::Variable)
        return node.variable->name;
    return node.children.empty() ? "" : arrayName(node.child(0));
}

class BoundsCheck {
public:
    explicit BoundsCheck(Rewriting& rewriting)
        : rewriting_(rewriting), edits_(rewriting.edits), provenance_(rewriting)
    {
    }

    void run()
    {
        rewriting_.forEachCheckedNode([this](const Node& node, const Function& function) {
            for (const Access& access : accessesOf(node))
                check(access, function);
        });
        rewriting_.result().table.ofPasses[Pass::Bounds] = packed(provenance_.finish());
    }

private:
    struct Test {
        std::vector<std::string> conditions;
        std::vector<Recorded> values;
        AccessDetail detail;
    };

    bool needsCheck(const Access::Index& index) const
    {
        const std::optional<Integer>& constant = index.value->integer;
        return index.length > 0 && !(constant && *constant >= 0 && *constant < index.length) &&
               !rewriting_.proofs.isProved(Claim::IndexInBounds, *index.value);
    }

    void check(const Access& access, const Function& function)
    {
        const bool checksPointer =
            access.pointer != nullptr &&
            !rewriting_.proofs.isProved(Claim::PointerInBounds, *access.pointer);
        if (!checksPointer && std::ranges::none_of(access.indices, [this](const auto& index) {
                return needsCheck(index);
            }))
            return;
        const Node& node = *access.node;
        hoistOperands(edits_, access);

        Test test;
        for (const Access::Index& index : access.indices)
            if (needsCheck(index))
                testIndex(access, index, test);
        if (checksPointer)
            testPointer(access, function, test);

        const Site site{.kind = FindingKind::OutOfBounds,
                        .text =
                            rewriting_.spelling(node.kind == Kind::Call ? node : *access.target),
                        .access = access.kind,
                        .detail = packed(test.detail)};
        const std::string report =
            rewriting_.report(site, focusOf(access), node, function, test.values);
        const std::string isGood = join(test.conditions, " && ");
        if (access.count == nullptr)
            return guard(edits_, node, isGood, report + ", " + harmlessValue(access));
        // The whole work-group must reach a copy, so a bad one is made empty rather than skipped.
        edits_.wrap(node,
                    fmt::format("(({0}) ? 0 : ({1}, {2} = 0), {2} = __clyde_opaque({2}), ", isGood,
                                report, edits_.hoist(*access.count, node)),
                    ")");
    }

    void testIndex(const Access& access, const Access::Index& index, Test& test)
    {
        const std::string value = edits_.hoist(*index.value, *access.node);
        test.conditions.push_back(fmt::format("(ulong){} < {}", value, index.length));
        test.values.push_back(Recorded::word(value, index.value->type->isSigned()));
        test.detail.arrays.push_back(
            {rewriting_.spelling(*index.array), arrayName(*index.array), index.length});
    }

    void testPointer(const Access& access, const Function& function, Test& test)
    {
        const Node& node = *access.node;
        const std::string bounds = provenance_.boundsOf(*access.pointer);
        const std::string address = addressOf(edits_, access);
        const std::string start =
            node.kind == Kind::Call ? address : "(ulong)" + edits_.hoist(*access.pointer, node);
        // The device lays out structs, so the address and the size are left to it.
        std::string size = access.addressed != nullptr
                               ? fmt::format("sizeof({})", edits_.stableText(*access.addressed))
                               : std::to_string(access.size);
        if (access.count != nullptr)
            size = fmt::format(
                "__clyde_reach({}, {}, {})", edits_.hoist(*access.count, node),
                access.spacing != nullptr ? edits_.hoist(*access.spacing, node) : "1", size);

        std::string fits = fmt::format("__clyde_fits({}, {}, {})", bounds, address, size);
        if (access.count != nullptr)
            fits = fmt::format("({} == 0 || {})", size, fits);
        test.conditions.push_back(fits);
        if (mayBeMisaligned(access, rewriting_.program))
            test.conditions.push_back(
                spaceOf(access) == Space::Global
                    ? fmt::format("{} % {} == 0", start, access.alignment)
                    : fmt::format("__clyde_aligned({}, {}, {})", bounds, start, access.alignment));
        test.values.insert(test.values.end(),
                           {Recorded::word(bounds + ".object"),
                            Recorded::word(fmt::format("{} - {}.base", address, bounds), true),
                            Recorded::word(bounds + ".size"), Recorded::word(size)});
        test.detail.elementSize = std::max<std::uint64_t>(access.size, 1);
        test.detail.alignment = access.alignment;
        test.detail.unguardedAxis = unguardedAxisOf(access, function);
    }

    /// What stands in for an access that is dropped.
    std::string harmlessValue(const Access& access)
    {
        const Node& node = *access.node;
        if (node.is(Kind::Assign, "="))
            return edits_.hoist(node.child(1), node);
        if (!access.isResult)
            return zeroFor(edits_, node);
        // The built-in's first result is still good, so only its second goes elsewhere.
        std::string call = node.name + "(";
        for (std::size_t i = 0; i + 1 < node.children.size(); ++i)
            call += edits_.hoist(node.child(i), node) + ", ";
        return call + "&" + edits_.temporary(node, *access.pointer->type->element) + ")";
    }

    Rewriting& rewriting_;
    Edits& edits_;
    Provenance provenance_;
};

} // namespace

template <>
void instrument<Pass::Bounds>(Rewriting& rewriting)
{
    BoundsCheck(rewriting).run();
}

} // namespace clyde::frontend
