#include "frontend/analysis/points_to.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "frontend/syntax/access.h"

#include <algorithm>

// PoCL vectorises its loop over work-items, but not once the atomics that record a failure are in
// it. So a short kernel gets a second copy of its body, the screen, in which a failure only sets a
// flag. The host launches the screen, and the recording copy only if a flag was set. That needs a
// kernel which can run twice: one that prints nothing, and reads no memory that it writes.
namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// Below this the screen saves less than a millisecond, and the copy makes each build longer.
constexpr std::uint64_t fewestItems = 1U << 20U;
/// Well within what a compiler unrolls.
constexpr unsigned mostNodes = 600;

bool isShortAndStraight(const Function& function, unsigned& nodes)
{
    return !anyNode(*function.body, [&](const Node& node) {
        if (++nodes > mostNodes || node.isLoop() || node.kind == Kind::Goto ||
            node.kind == Kind::Unfollowed)
            return true;
        return node.callee != nullptr && !isShortAndStraight(*node.callee, nodes);
    });
}

/// Whether it has an effect beyond its accesses, or cannot stand in a block of the kernel's body.
bool forbidsScreen(const Node& node)
{
    if (!node.isBuiltinCall())
        return needsKernelScope(node);
    const auto isPlain = [&](const Node* argument) {
        return argument->type->kind == ExpressionType::Kind::Number ||
               (argument->type->isPointer() && isUnderstoodBuiltin(node));
    };
    return node.builtin.party != Party::Item || node.calls(Role::Print) ||
           !std::ranges::all_of(node.children, isPlain);
}

bool canRunTwice(const Function& kernel)
{
    const PointsTo pointsTo({&kernel});
    std::set<const Variable*> read;
    std::set<const Variable*> written;
    const auto spoilsIt = [&](const Access& access) {
        if (spaceOf(access) == Space::Private)
            return false;
        const PointsTo::Targets targets = pointsTo.of(access);
        for (const Variable* object : targets.objects) {
            // A generic pointer may lead to a private variable, which each run has anew.
            if (object->type->space == Space::Private && !object->type->isPointer())
                continue;
            if (access.reads())
                read.insert(object);
            if (access.writes())
                written.insert(object);
            if (read.contains(object) && written.contains(object))
                return true;
        }
        return targets.isOpen;
    };
    return std::ranges::none_of(reachableFrom({&kernel}), [&](const Function* function) {
        return anyNode(*function->body, [&](const Node& node) {
            return forbidsScreen(node) ||
                   std::ranges::any_of(accessesWithVariablesOf(node), spoilsIt);
        });
    });
}

bool isWorthScreening(Rewriting& rewriting, const Function& kernel)
{
    bool isLarge = false;
    for (const protocol::StepFacts& step : rewriting.request.steps) {
        if (step.kernel == kernel.name && !step.aliases.empty())
            return false;
        isLarge = isLarge || (step.kernel == kernel.name && step.range.items() >= fewestItems);
    }
    const auto canFailIn = [&](const Function* function) {
        const std::vector<Site>& sites = rewriting.result().table.sites;
        return std::ranges::find(sites, function->index, &Site::function) != sites.end();
    };
    unsigned nodes = 0;
    return isLarge && !rewriting.isCalled(kernel) &&
           std::ranges::any_of(reachableFrom({&kernel}), canFailIn) &&
           isShortAndStraight(kernel, nodes) && canRunTwice(kernel);
}

} // namespace

template <>
void instrument<Pass::Screen>(Rewriting& rewriting)
{
    const protocol::Rewrite& request = rewriting.request;
    if (!request.target.driver.vectorisesWithoutAtomics || request.checks.contains(Check::Races) ||
        request.watchesLoops || request.isTwin ||
        request.isFor<protocol::purpose::Run>() == nullptr)
        return;
    for (const Function* kernel : rewriting.launched()) {
        if (!isWorthScreening(rewriting, *kernel))
            continue;
        rewriting.result().screenedKernels.insert(kernel->name);
        rewriting.addParameter(*kernel, "uint __clyde_body",
                               {protocol::HiddenArgument::Kind::Body});
        rewriting.edits.beforeStatement(kernel->body->child(0), "__CLYDE_EITHER_BODY ");
        rewriting.edits.insert(kernel->body->end - 1, "}");
    }
}

} // namespace clyde::frontend
