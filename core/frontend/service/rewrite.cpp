#include "frontend/service/rewrite.h"

#include "frontend/instrument/passes.h"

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

/// Tells the host the local size that the driver chose, and when a simulator starts a group.
void noteGroups(Rewriting& rewriting)
{
    for (const Function* kernel : rewriting.launched()) {
        const auto leavesItOpen = [&](const protocol::StepFacts& step) {
            return step.kernel == kernel->name && !step.range.local;
        };
        if (std::ranges::any_of(rewriting.request.steps, leavesItOpen))
            rewriting.edits.beforeStatement(*kernel->body,
                                            "__clyde_note_local_size(__clyde_log); ");
        if (rewriting.request.announcesGroups)
            rewriting.edits.beforeStatement(
                *kernel->body,
                fmt::format(
                    R"(if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) __CLYDE_ANNOUNCE("\{:o}\n"); )",
                    int{protocol::groupAnnouncement}));
    }
}

} // namespace

std::pair<protocol::Rewritten, EditedSource> rewrite(const Program& program, const SourceMap& map,
                                                     const protocol::Rewrite& request)
{
    Rewriting rewriting(program, map, request);
    const std::initializer_list<std::pair<Check, void (*)(Rewriting&)>> passes{
        {Check::Nan, addNanCheck},       {Check::Division, addDivisionCheck},
        {Check::Races, addRaceCheck},    {Check::Bounds, addImageCheck},
        {Check::Bounds, addBoundsCheck},
    };
    if (request.counting != protocol::Rewrite::Counting::None)
        addCounts(rewriting);
    if (request.look != protocol::Rewrite::Look::None && !request.marksWithShadow())
        addLook(rewriting);
    for (const auto& [check, pass] : passes)
        if (request.checks.contains(check))
            pass(rewriting);
    addAssertions(rewriting);
    if (request.watchLoops)
        addLoopWatch(rewriting);
    noteGroups(rewriting);
    addScreens(rewriting);
    if (request.isFrugal)
        pinLocalSizes(rewriting);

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
