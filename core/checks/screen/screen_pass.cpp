// The code that records a failure costs time even where nothing fails. Its branches keep a compiler
// from unrolling and vectorising, and they make PoCL's build many times as long. So a run begins
// with a screen: the same program, in which a failure only sets a variable that each work-item
// stores at its end. If one does, the run starts again with the program that records.

#include "embedded/screenSource.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

/// Below all of these, a second build costs a failing run more than a screen saves a sound one.
constexpr std::uint64_t fewestItems = 1U << 15U;
constexpr std::uint64_t fewestBytes = 1U << 17U;
constexpr std::uint64_t fewestSites = 32;

/// Its effect would come twice, or after the work-item has stored what it has noted.
bool forbidsScreen(const Node& node, const Function& function)
{
    return node.calls(Role::Print) || node.calls(Role::Pipe) ||
           node.kind == Node::Kind::Unfollowed ||
           (function.kernel && node.kind == Node::Kind::Return && !node.children.empty());
}

bool isLarge(const protocol::StepFacts& step)
{
    return step.range.items() >= fewestItems ||
           std::ranges::any_of(step.buffers, [&](const auto& entry) {
               return step.arguments.at(entry.first) >= fewestBytes;
           });
}

bool isWorthScreening(Rewriting& rewriting)
{
    bool isForbidden = false;
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        isForbidden = isForbidden || forbidsScreen(node, function);
    });
    std::uint64_t sites = 0;
    for (const Site& site : rewriting.result().table.sites)
        sites += rewriting.isScreened(site) ? rewriting.copiesOf(site.function) : 0;
    return !isForbidden && sites > 0 &&
           (sites >= fewestSites || std::ranges::any_of(rewriting.request.steps, isLarge));
}

} // namespace

template <>
void instrument<Pass::Screen>(Rewriting& rewriting)
{
    const protocol::Rewrite& request = rewriting.request;
    if (request.watchesLoops || request.isFor<protocol::purpose::Run>() == nullptr ||
        !isWorthScreening(rewriting))
        return;
    rewriting.result().isScreen = true;
    rewriting.addDeviceCode(embedded::screenSource);
    passItemState(rewriting, "__clyde_screened", "__clyde_screen", [](const Function&) {
        return KernelFrame{.atEnd = "__clyde_end_screen(__clyde_log, __clyde_screen)"};
    });
}

} // namespace clyde::frontend
