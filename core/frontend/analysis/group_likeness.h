#pragma once

#include "frontend/analysis/variance.h"
#include "frontend/syntax/access.h"

// Shows that all work-groups of a launch make the same accesses between the same barriers. Local
// memory then has the same races in each of them, and the race check need watch only the first.
//
// A value is alike if the work-items that have one local id, one in each group, all give it the
// same values in the same order. Whatever comes from a group's id, a global id or memory is not;
// nor is what is assigned where such a value decides whether the assignment happens.
namespace clyde::frontend {

class GroupLikeness {
public:
    GroupLikeness(const Program& program, const std::vector<const Function*>& kernels);

    /// Whether it is made as often in every group, and to the same place in its object.
    bool isAlike(const Access& access) const;
    bool hasAlikeBarriers(const Function& kernel) const;

private:
    bool isAlike(const Node* value) const { return value == nullptr || !variance_.differs(*value); }

    Variance variance_;
};

} // namespace clyde::frontend
