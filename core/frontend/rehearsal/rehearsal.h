#pragma once

#include "frontend/analysis/proofs.h"
#include "frontend/syntax/access.h"

// Proves what intervals cannot, by working out every address that a launch will touch.
//
// In most kernels, addresses and branches depend on ids and sizes, and not on data. So a rehearsal
// runs the kernel on its integers alone, for all work-items at once: spread.h tells how that can be
// quick. Where groups go different ways, as those at an edge do, it starts again for each class of
// them. It sees each access leave its bounds or not, meet another work-item's or not, and read what
// has been written or not.
//
// Whatever comes from memory, from a float or from signed overflow is unknown. A work-item takes
// both sides of a branch on such a value, an unknown index may lie anywhere, and one turn with
// unknown counters stands for all turns of a loop that has no known end. A barrier orders accesses
// only while every work-item is sure to come to every barrier.
namespace clyde::frontend {

struct Effort;

class Rehearsal {
public:
    /// Proves nothing.
    Rehearsal() = default;
    /// Adds to `proofs` the accesses that stay in bounds, and the operations that cannot fail.
    Rehearsal(const Program& program, const protocol::Rewrite& request, Proofs& proofs);

    /// Among the accesses that it has followed. `object` is a variable, or a kernel's parameter.
    bool isFreeOfRaces(const Variable& object) const;
    /// It is always known which object it touches.
    bool hasFollowed(const Access& access) const;
    /// It reads only private or local bytes to which something has been stored.
    bool readsWritten(const Access& access) const;

private:
    void addStep(const Program& program, const protocol::StepFacts& step, const Checks& checks,
                 const Proofs& proofs, Effort& effort);

    /// Whether each of these has held in all steps. An access is known by its target.
    std::map<std::pair<Proofs::Claim, const Node*>, bool> claims_;
    std::map<const Variable*, bool> freeOfRaces_;
    std::map<const Node*, bool> followed_;
    std::map<const Node*, bool> readingWritten_;
};

} // namespace clyde::frontend
