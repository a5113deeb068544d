#pragma once

#include "frontend/analysis/interval.h"
#include "frontend/analysis/proofs.h"
#include "frontend/syntax/access.h"

#include <array>

namespace clyde::frontend {

// Shows that no two work-items touch the same byte of a buffer, which then needs no shadow.
//
// An address is written as a sum of multiples of the ids, plus a rest. Whatever is not plainly
// linear, or may have wrapped, goes into the rest with the whole range that `Proofs` found for it.
// So every real address has that form. If each id's factor is larger than all that the smaller
// factors and the rest can add up to, two different work-items cannot reach one address.

/// A value as a sum of multiples of the work-item's ids, and a rest that lies in a range.
struct LinearForm {
    /// For the global, the local and the group id, each in three dimensions.
    std::array<Integer, 9> factors{};
    Interval rest;
    /// The global ids that get this far.
    std::array<Interval, 3> ids;
};

/// Finds the forms of one step's addresses.
class LinearForms {
public:
    /// `proofs` are those of this step alone.
    LinearForms(const Proofs& proofs, const protocol::StepFacts& step)
        : proofs_(proofs), step_(step)
    {
    }

    /// Of the bytes that `access` touches, counted from the start of a kernel's argument.
    std::optional<LinearForm> ofAccess(const Access& access);

    /// Whether each byte that any of these touch is touched by one work-item only.
    static bool arePrivate(const std::vector<LinearForm>& accesses);

private:
    LinearForm only(const Interval& range) const;
    std::optional<LinearForm> ofPath(const Access& path);
    std::optional<LinearForm> ofPointer(const Node& pointer);
    LinearForm ofInteger(const Node& node);
    std::optional<LinearForm> ofParts(const Node& node);

    const Proofs& proofs_;
    const protocol::StepFacts& step_;
    std::map<const Node*, LinearForm> known_;
};

} // namespace clyde::frontend
