#include "frontend/rewrite.h"

#include "frontend/passes.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// Told the local size, a compiler spills registers rather than refuse the launch.
void pinLocalSizes(Rewriting& rewriting)
{
    for (const ipc::StepFacts& step : rewriting.request.steps) {
        const Function& kernel = *rewriting.program.kernelNamed(step.kernel);
        const auto differs = [&](const ipc::StepFacts& other) {
            return other.kernel == step.kernel && other.range.local != step.range.local;
        };
        if (step.range.local && kernel.kernel && !kernel.kernel->requiredLocal &&
            std::ranges::none_of(rewriting.request.steps, differs))
            rewriting.edits.insert(kernel.nameOffset,
                                   fmt::format("__attribute__((reqd_work_group_size({}))) ",
                                               sizeText(*step.range.local, 3)));
    }
}

} // namespace

std::pair<ipc::Rewritten, EditedSource> rewrite(const Program& program, const SourceMap& map,
                                                const ipc::Rewrite& request)
{
    Rewriting rewriting(program, map, request);
    const std::initializer_list<std::pair<Check, void (*)(Rewriting&)>> passes{
        {Check::Nan, addNanCheck},
        {Check::Division, addDivisionCheck},
        {Check::Bounds, addImageCheck},
        {Check::Bounds, addBoundsCheck},
    };
    for (const auto& [check, pass] : passes)
        if (request.checks.contains(check))
            pass(rewriting);
    addAssertions(rewriting);
    if (request.watchLoops)
        addLoopWatch(rewriting);
    if (request.pinLocalSize)
        pinLocalSizes(rewriting);

    rewriting.forEachCheckedNode([&](const Node& node, const Function&) {
        if (node.kind == Node::Kind::Unfollowed && !request.checks.empty())
            rewriting.leaveUnchecked(node, node.name);
    });
    return rewriting.finish();
}

} // namespace clyde::frontend
