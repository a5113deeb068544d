#include "checks/barriers/masking.h"
#include "embedded/barriersSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/analysis/uniformity.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/pass.h"
#include "model/packing.h"

#include <algorithm>
#include <fmt/core.h>

// Finds the calls that only part of a group makes. A function whose calls all its work-items
// provably make alike, as most do, stays as it is.
namespace clyde::frontend {
namespace {

constexpr std::uint64_t voteWords = 4;

void addVotes(Rewriting& rewriting, const GroupMemory& votes,
              const std::vector<const Function*>& masked)
{
    rewriting.addDeviceCode(fmt::format("#define __CLYDE_VOTE_SPACE {}\n", votes.qualifier()));
    rewriting.addDeviceCode(embedded::barriersSource);
    passItemState(rewriting, "__clyde_member", "__clyde_self", [&](const Function& kernel) {
        KernelFrame frame;
        const std::vector<const Function*> reached = reachableFrom({&kernel});
        if (std::ranges::find_first_of(reached, masked) != reached.end()) {
            frame.atStart = "__clyde_join(__clyde_self, __clyde_votes); ";
            votes.addTo(frame);
        }
        return frame;
    });
}

} // namespace

template <>
void instrument<Pass::Barriers>(Rewriting& rewriting)
{
    const std::vector<const Function*> functions = reachableFrom(rewriting.launched());
    const auto needsParty = [](const Node& node) {
        return node.builtin.party != Party::Item && !node.builtin.allowsPartOfParty;
    };
    // The watch on loops ends them with jumps of its own.
    if (rewriting.request.watchesLoops || nodesAround(functions, needsParty).empty())
        return;
    const auto within = [&](Party party) {
        return varianceWithin(party, rewriting.program, rewriting.launched(), rewriting.proofs,
                              rewriting.request.steps);
    };
    const Variance inGroup = within(Party::Group);
    const Variance inSubGroup = within(Party::SubGroup);
    const std::set<const Node*> spine = nodesAround(functions, [&](const Node& node) {
        return needsWholeGroup(node) || (needsParty(node) && inSubGroup.isUneven(node));
    });
    const auto isInDoubt = [&](const Node& node) {
        return node.kind == Node::Kind::Call && spine.contains(&node) && inGroup.isUneven(node);
    };
    std::vector<const Function*> masked = functions;
    std::erase_if(masked,
                  [&](const Function* function) { return !anyNode(*function->body, isInDoubt); });
    if (masked.empty())
        return;

    Masking masking(rewriting, inGroup, spine);
    const GroupMemory votes(rewriting, Pass::Barriers, "__clyde_votes", voteWords);
    for (const Function* function : masked) {
        if (const Node* obstacle = votes.fits() ? masking.obstacleIn(*function) : function->body) {
            rewriting.result().leavesBarriersOpen = true;
            return rewriting.leaveUnchecked(
                *obstacle,
                fmt::format("whether all work-items reach the barriers, because {}",
                            votes.fits() ? "this path cannot be followed" : "there is no room"));
        }
    }
    addVotes(rewriting, votes, masked);
    for (const Function* function : masked)
        masking.mask(*function);
    rewriting.result().table.ofPasses[Pass::Barriers] = packed(masking.partings());
}

} // namespace clyde::frontend
