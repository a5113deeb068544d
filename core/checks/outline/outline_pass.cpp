// Small helpers that call each other are inlined hundreds of times, each time with their checks,
// and PoCL then takes minutes. This keeps one copy of each.

#include "embedded/outlineSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"

namespace clyde::frontend {
namespace {

/// Calls cost run time, so they are only for programs with more copies of sites than this. Those of
/// a screen are quicker to build.
constexpr std::uint64_t mostCopies = 64;
constexpr std::uint64_t mostCopiesInScreen = 256;

} // namespace

template <>
void instrument<Pass::Outline>(Rewriting& rewriting)
{
    if (!rewriting.request.target.driver.compilesBranchesSlowly)
        return;
    const std::set<const Node*> waiting =
        nodesAround(reachableFrom(rewriting.launched()),
                    [](const Node& node) { return node.builtin.party != Party::Item; });
    std::set<const Function*> helpers;
    std::uint64_t copies = 0;
    for (const Site& site : rewriting.result().table.sites) {
        const Function& function = rewriting.program.functions.at(site.function);
        if (function.kernel || function.isAlwaysInlined || waiting.contains(function.body) ||
            rewriting.copiesOf(site.function) < 2)
            continue;
        helpers.insert(&function);
        copies += rewriting.copiesOf(site.function);
    }
    if (copies <= (rewriting.result().isScreen ? mostCopiesInScreen : mostCopies))
        return;
    for (const Function* helper : helpers)
        rewriting.edits.insert(helper->nameOffset, "__attribute__((noinline)) ");
    rewriting.recordsOutOfLine = true;
    rewriting.addDeviceCode(embedded::outlineSource);
    passItemState(rewriting, "__clyde_own_ids", "__clyde_ids", [](const Function&) {
        return KernelFrame{.atStart = "__clyde_keep_ids(__clyde_ids, __CLYDE_ASKED_IDS); "};
    });
}

} // namespace clyde::frontend
