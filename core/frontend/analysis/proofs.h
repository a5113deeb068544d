#pragma once

#include "frontend/analysis/interval.h"
#include "frontend/syntax/syntax.h"
#include "protocol/frontend_messages.h"

#include <map>

// Shows accesses to be in bounds, and divisions to be safe, for the launch at hand.
//
// Unlike a compiler we know the work sizes, the scalar arguments and every buffer's size. The
// kernel is run once on intervals in place of values, following each call into its function. An
// operation is proved only if it was safe every time that it was met.
//
// A wrong proof hides a bug. So only variables that no pointer can reach are followed; a result
// that may wrap, anything read from memory, and everything after a label can be any value; and an
// analysis that grows too long proves nothing at all. Signed overflow is undefined, so no test of a
// value that may come from one counts.
namespace clyde::frontend {

class Proofs {
public:
    /// Proves nothing.
    Proofs() = default;
    Proofs(const Program& program, const std::vector<protocol::StepFacts>& steps);

    /// A node can be several of these at once: an index may be a division.
    enum class Claim { PointerInBounds, IndexInBounds, DivisionIsSafe, ResultFits };

    /// `node` is the pointer that an access goes through, the index, or the operation.
    bool isProved(Claim claim, const Node& node) const;

    /// For each parameter, one past the last byte that the accesses with a known bound reach.
    const std::map<unsigned, std::uint64_t>& extents() const { return extents_; }

    /// Every value that an integer has had; all of its type if it may have wrapped.
    Interval rangeOf(const Node& node) const;

    void noteVisit(const Node& expression, bool isReached);
    void noteRange(const Node& node, const Interval& range);
    void note(Claim claim, const Node& node, bool holds);
    /// For what has been proved in another way.
    void grant(Claim claim, const Node& node) { holds_[{claim, &node}] = true; }
    void noteExtent(unsigned parameter, std::uint64_t end);

private:
    std::map<std::pair<Claim, const Node*>, bool> holds_;
    std::map<unsigned, std::uint64_t> extents_;
    enum class Visit : std::uint8_t { None, NeverReached, Reached };
    /// By `Node::id`.
    std::vector<Visit> visits_;
    std::vector<std::optional<Interval>> ranges_;
};

} // namespace clyde::frontend
