#include "frontend/service/rewrite.h"

#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// Told the local size, a compiler spills registers rather than refuse the launch.
void pinLocalSizes(Rewriting& rewriting)
{
    for (const protocol::StepFacts& step : rewriting.request.steps) {
        const Function& kernel = *rewriting.program.kernelNamed(step.kernel);
        const auto differs = [&](const protocol::StepFacts& other) {
            return other.kernel == step.kernel && other.range.local != step.range.local;
        };
        if (step.range.local && kernel.kernel && !kernel.kernel->requiredLocal &&
            std::ranges::none_of(rewriting.request.steps, differs))
            rewriting.edits.insert(kernel.nameOffset,
                                   fmt::format("__attribute__((reqd_work_group_size({}))) ",
                                               sizeText(*step.range.local, 3)));
    }
}

/// A launch with few sites keeps the vectoriser, and so does a program that sees its width as a
/// sub-group.
void spareVectoriser(Rewriting& rewriting)
{
    constexpr std::size_t mostSites = 48;
    if (rewriting.result().table.sites.size() <= mostSites ||
        std::ranges::any_of(rewriting.program.nodes,
                            [](const Node& node) { return node.builtin.knowsSubGroups; }))
        return;
    for (const Function& function : rewriting.program.functions)
        if (function.kernel && !function.choosesVectorWidth)
            rewriting.edits.insert(function.nameOffset, "__attribute__((intel_vec_len_hint(1))) ");
}

struct PassRow {
    Pass pass;
    int turn;
    void (*run)(Rewriting&);
    std::optional<Check> check;
};

std::vector<PassRow> passesInTurn()
{
    std::vector<PassRow> rows{
#define CLYDE_CHECK(Name, turn, ...) {Pass::Name, turn, instrument<Pass::Name>, Check::Name},
#define CLYDE_PASS(Name, turn, ...) {Pass::Name, turn, instrument<Pass::Name>},
#include "model/checks.def"
    };
    std::ranges::stable_sort(rows, {}, &PassRow::turn);
    return rows;
}

/// Tells the host the local size that the driver chose.
void noteLocalSizes(Rewriting& rewriting)
{
    for (const Function* kernel : rewriting.launched()) {
        const auto leavesItOpen = [&](const protocol::StepFacts& step) {
            return step.kernel == kernel->name && !step.range.local;
        };
        if (std::ranges::none_of(rewriting.request.steps, leavesItOpen))
            continue;
        // On a GPU, a branch at the start delays all loads of a short kernel.
        const std::string note = "__clyde_note_local_size(__clyde_log)";
        if (rewriting.request.target.driver.runsGroupsSerially)
            rewriting.edits.beforeStatement(*kernel->body, note + "; ");
        else
            atEnd(rewriting.edits, *kernel, note);
    }
}

} // namespace

std::pair<protocol::Rewritten, EditedSource> rewrite(const Program& program, const SourceMap& map,
                                                     const protocol::Rewrite& request,
                                                     const LaunchProofs& proved)
{
    Rewriting rewriting(program, map, request, proved);
    for (const PassRow& row : passesInTurn())
        if (!row.check || request.checks.contains(*row.check))
            rewriting.run(row.pass, row.run);
    // A twin's records hold the size, and only the race check needs it with no record.
    if (!request.isTwin || request.isFor<protocol::purpose::Pinpoint>() != nullptr)
        noteLocalSizes(rewriting);
    if (request.target.isShortOfRoom)
        pinLocalSizes(rewriting);
    if (request.target.driver.vectorisesChecksSlowly)
        spareVectoriser(rewriting);

    rewriting.forEachCheckedNode([&](const Node& node, const Function&) {
        rewriting.result().accesses += accessesOf(node).size();
        if (node.kind == Node::Kind::Unfollowed && !request.checks.empty())
            rewriting.leaveUnchecked(node, node.name);
        const auto isPointer = [](const Node* argument) { return argument->type->isPointer(); };
        if ((request.checks.contains(Check::Bounds) || request.checks.contains(Check::Races)) &&
            node.isBuiltinCall() && std::ranges::any_of(node.children, isPointer) &&
            !isUnderstoodBuiltin(node))
            rewriting.leaveUnchecked(node,
                                     fmt::format("what `{}` does with its pointer", node.name));
    });
    return rewriting.finish();
}

} // namespace clyde::frontend
