// PoCL copies the rest of a kernel for each path that leaves a branch with a barrier in it, and
// takes the whole group to leave by the same one. The checks add paths that only some work-items
// take, so the kernel would crash, and the copies would take minutes to compile. This leaves one
// way out.

#include "embedded/funnelSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/rewriting.h"

namespace clyde::frontend {

template <>
void instrument<Pass::Funnel>(Rewriting& rewriting)
{
    if (!rewriting.request.target.driver.dislikesConditionalBarriers)
        return;
    const std::set<const Node*> waiting =
        nodesAround(reachableFrom(rewriting.launched()), needsWholeGroup);
    const auto returns = [](const Node& node) { return node.kind == Node::Kind::Return; };
    bool isUsed = false;
    rewriting.forEachCheckedNode([&](const Node& node, const Function&) {
        const bool isBranch = node.parent != nullptr && node.parent->kind == Node::Kind::If &&
                              &node != conditionOf(*node.parent);
        if (!waiting.contains(&node) ||
            !(isBranch || (node.parent == nullptr && anyNode(node, returns))))
            return;
        isUsed = true;
        if (node.kind == Node::Kind::Block)
            rewriting.edits.insert(node.end - 1, "__clyde_funnel(); ");
        else if (node.type != nullptr)
            rewriting.edits.wrap(node, "", ", __clyde_funnel()");
    });
    rewriting.recordsOutOfLine = isUsed;
    if (isUsed)
        rewriting.addDeviceCode(embedded::funnelSource);
}

} // namespace clyde::frontend
