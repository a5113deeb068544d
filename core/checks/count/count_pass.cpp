// Counts how often each region of the program runs, and in how many work-items. What a region does
// is known from its text, so the device only counts, in private memory until the work-item ends.

#include "checks/count/count_table.h"
#include "checks/count/work_of.h"
#include "embedded/countsSource.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "model/packing.h"

#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// Private memory is scarce: with barriers, PoCL keeps a whole group's on one stack.
constexpr std::size_t mostPrivateCounters = 64;
constexpr std::size_t mostBranches = 128;

/// Whether what follows the statement can run more or less often than what precedes it.
bool jumps(const Node& statement)
{
    return anyNode(statement, [](const Node& node) {
        return node.kind == Kind::Return || node.kind == Kind::Break ||
               node.kind == Kind::Continue || node.kind == Kind::Goto || node.kind == Kind::Label ||
               node.kind == Kind::Case;
    });
}

class CountPass {
public:
    explicit CountPass(Rewriting& rewriting)
        : rewriting_(rewriting), edits_(rewriting.edits), pointsTo_(rewriting.launched()),
          covers_(*rewriting.request.isFor<protocol::purpose::Count>() ==
                  protocol::purpose::Count::Coverage)
    {
    }

    void run()
    {
        for (const Function* function : reachableFrom(rewriting_.launched()))
            visit(*function->body, std::nullopt);
        rewriting_.defineOnDevice("REGIONS", table_.regions.size());
        rewriting_.defineOnDevice("COUNTS_PRIVATELY",
                                  table_.regions.size() <= mostPrivateCounters ? 1 : 0);
        rewriting_.defineOnDevice("BRANCHES", table_.branches.size());
        rewriting_.defineOnDevice("STRIPES", CountTable::stripes);
        rewriting_.defineOnDevice("ADDRESS_SAMPLES", CountTable::samples);
        rewriting_.defineOnDevice("WATCHED_GROUPS", CountTable::watchedGroups);
        rewriting_.defineOnDevice("FIRST_ADDRESS", table_.firstAddress());
        rewriting_.defineOnDevice("FIRST_FLAG", table_.firstFlag());
        rewriting_.addDeviceCode(withLayouts<Tally>(embedded::countsSource));
        passItemState(rewriting_, "__clyde_counts", "__clyde_count", [](const Function&) {
            using Hidden = protocol::HiddenArgument::Kind;
            return KernelFrame{
                {{"__global ulong* __clyde_results", {Hidden::Results}},
                 {"__global uint* __clyde_groups", {Hidden::Scratch}}},
                "__clyde_begin_counts(__clyde_count, __clyde_results, __clyde_groups); ",
                "__clyde_end_counts(__clyde_count)"};
        });
        rewriting_.result().table.ofPasses[Pass::Count] = packed(table_);
    }

private:
    using Region = std::optional<std::size_t>;

    /// Returns the expression that counts it.
    std::string newRegion(Region& region, const std::string& times = "1")
    {
        region = table_.regions.size();
        table_.regions.emplace_back();
        return fmt::format("__clyde_enter(__clyde_count, {}, {})", *region, times);
    }

    Work& workAt(const Region& region, Offset offset)
    {
        Location line = rewriting_.map.locate(offset);
        line.column = 0;
        return table_.regions.at(*region)[line];
    }

    /// An operand that need not run each time its parent does.
    static bool runsApart(const Node& node)
    {
        const Node& parent = *node.parent;
        if (parent.isLoop())
            return node.type != nullptr && !isStatement(node) &&
                   !(parent.kind == Kind::For && &node == &parent.child(0));
        const bool chooses =
            parent.isLogical() || parent.kind == Kind::Conditional || parent.op == "?:";
        return chooses && &node != &parent.child(0) && parent.child(0).type->lanes == 1 &&
               !node.isConstant;
    }

    /// Returns the region that the next statement can share.
    Region visit(const Node& node, Region region)
    {
        if (node.kind == Kind::Case || node.kind == Kind::Label)
            region.reset();
        if (isStatement(node)) {
            if (!region)
                atStatement(edits_, node, newRegion(region));
            workAt(region, node.kind == Kind::Attributed ? node.child(0).begin : node.begin);
        } else if (node.parent != nullptr && runsApart(node)) {
            edits_.wrap(node, fmt::format("({}, ", newRegion(region)), ")");
        }
        if (node.type != nullptr && region)
            addWork(node, region);
        if (covers_)
            watchBranch(node);

        const bool isSequence =
            node.kind == Kind::Block || node.kind == Kind::Case || node.kind == Kind::Label;
        const bool chooses = node.kind == Kind::If || node.kind == Kind::Switch || node.isLoop();
        for (const Node* child : node.children) {
            const bool isBody = chooses && child != conditionOf(node) &&
                                (node.kind != Kind::For || child == &node.child(3));
            const Region after = visit(*child, isBody ? std::nullopt : region);
            region = isSequence ? after : region;
        }
        return !isSequence && isStatement(node) && jumps(node) ? std::nullopt : region;
    }

    void addWork(const Node& node, const Region& region)
    {
        if (covers_)
            return;
        if (const Work own = workOf(node); own.flops > 0 || own.globalBytes() > 0)
            workAt(region, node.focus).add(own);
        for (const Access& access : accessesWithVariablesOf(node)) {
            const Work work = workOf(access, pointsTo_);
            Region own = region;
            // A copy is the whole group's, and so is counted in one of its work-items.
            if (access.count != nullptr)
                edits_.wrap(
                    node,
                    fmt::format("({}, ", newRegion(own, "__clyde_once_in_group() * " +
                                                            edits_.hoist(*access.count, node))),
                    ")");
            else if (access.pointer != nullptr && work.globalBytes() > 0)
                watchAddress(access, std::max(work.read[0], work.written[0]));
            workAt(own, access.target->begin).add(work);
        }
    }

    void watchAddress(const Access& access, std::uint64_t size)
    {
        if (size == 0 || access.node->calls(Role::Atomic))
            return;
        hoistOperands(edits_, access);
        edits_.wrap(*access.node,
                    fmt::format("(__clyde_note_address(__clyde_count, {}, {}), ",
                                table_.accesses.size(), addressOf(edits_, access)),
                    ")");
        const Node& shown = access.node->kind == Kind::Call ? *access.node : *access.target;
        table_.accesses.push_back(
            {rewriting_.map.locate(shown.begin), rewriting_.spelling(shown), size});
    }

    void watchBranch(const Node& node)
    {
        const Node* condition = conditionOf(node);
        if (condition == nullptr || condition->isConstant)
            return;
        if (table_.branches.size() == mostBranches)
            return rewriting_.leaveUnchecked(
                node,
                fmt::format("whether this branch parts a group: only the first {} are watched",
                            mostBranches));
        const std::size_t branch = table_.branches.size();
        table_.branches.push_back(
            rewriting_.map.locate(node.kind == Kind::Do ? condition->begin : node.begin));
        if (node.kind != Kind::Switch)
            return edits_.wrap(*condition,
                               fmt::format("__clyde_branch(__clyde_count, {}, {}, !!(", branch,
                                           node.isLoop() ? 1 : 0),
                               "))");

        // What counts is the label that control arrives at, not the value or a fall-through.
        const std::string isChoosing = edits_.declare(node, "int {}");
        edits_.wrap(*condition, fmt::format("({} = 1, ", isChoosing), ")");
        int way = 0;
        for (const Node* label : node.child(1).children) {
            for (; label->kind == Kind::Case && label->child(0).kind == Kind::Case;)
                label = &label->child(0);
            if (label->kind == Kind::Case)
                atStatement(
                    edits_, label->child(0),
                    fmt::format("{0} ? __clyde_branch(__clyde_count, {1}, 0, {2}) : 0, {0} = 0",
                                isChoosing, branch, way++));
        }
    }

    Rewriting& rewriting_;
    Edits& edits_;
    PointsTo pointsTo_;
    bool covers_;
    CountTable table_;
};

} // namespace

template <>
void instrument<Pass::Count>(Rewriting& rewriting)
{
    if (rewriting.request.isFor<protocol::purpose::Count>() == nullptr)
        return;
    CountPass(rewriting).run();
}

} // namespace clyde::frontend
