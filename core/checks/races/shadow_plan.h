#pragma once

#include "checks/races/shadow.h"
#include "frontend/instrument/rewriting.h"
#include "frontend/syntax/access.h"

// Decides which memory the race check shadows, and how finely.

namespace clyde::frontend {

/// An access to global or local memory, which other work-items can reach too.
struct SharedAccess {
    Access access;
    const Function* function = nullptr;
    bool isAtomic = false;
    /// The operand that gives an atomic's scope, if that may be narrower than the device.
    const Node* scope = nullptr;

    /// Bytes from the start of what is addressed: the chosen lanes of a vector, or all of it.
    struct Piece {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        /// Where these bytes lie in the value that is stored.
        std::uint64_t offsetInValue = 0;
    };
    std::vector<Piece> pieces;
    /// In `v[i]` on a vector: the index, by which the one piece moves.
    const Node* laneIndex = nullptr;
    /// The driver makes such a store one of the whole vector.
    bool storesOtherLanes = false;

    struct Target {
        unsigned object = 0;
        /// It cannot race, and is watched only for whether local memory has been set.
        bool isAlone = false;
        bool needsSet = false;
        bool coversWholeGranules = false;
        /// In the second run.
        unsigned slot = 0;
    };
    std::vector<Target> targets;
    /// It goes into its one target, and stays inside.
    bool isInRange = false;

    bool writes() const { return access.writes(); }
    /// Whether it gives all of its bytes a value that does not come from their old one.
    bool overwrites() const
    {
        return !access.reads() || access.node->calls(Role::Atomic, Operation::Exchange);
    }
    /// Then `access` has only its call, the image as its target, and its kind.
    bool isImage() const { return access.node->calls(Role::Image); }
    bool mayNotWrite() const
    {
        return access.node->calls(Role::Atomic, Operation::CompareExchange) ||
               access.node->calls(Role::Atomic, Operation::TryExchange);
    }
};

struct ShadowPlan {
    ShadowTable table;
    /// For each of the table's objects: its variable, and its slots.
    std::vector<const Variable*> variables;
    std::vector<unsigned> firstSlots;
    std::vector<unsigned> slotCounts;
    /// Those with a target.
    std::vector<SharedAccess> accesses;
    unsigned itemBits = 1;
    bool namesSubGroupScope = false;
    /// In the second run of a program whose sub-groups order accesses.
    bool followsSubGroups = false;
    /// Not if a built-in that we do not know takes or gives an event.
    bool followsCopies = true;
    /// Else local memory may be set where the check cannot see.
    bool seesAllWrites = true;
    /// Where the work-items are marked, if they are.
    Location markedPlace;
};

ShadowPlan planShadow(Rewriting& rewriting);

} // namespace clyde::frontend
