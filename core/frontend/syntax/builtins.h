#pragma once

#include "model/finding.h"
#include "model/type.h"

#include <string_view>

namespace clyde::frontend {

enum class Role {
    /// The node is no call of a built-in.
    None,
    /// Works out its result from its operands alone.
    Plain,
    /// Tells an id or a size.
    WorkItem,
    /// `vloadn` and `vstoren`: the last operands are an index and a pointer.
    VectorAccess,
    /// Stores a second result through its last operand, as `sincos` does.
    SecondResult,
    Atomic,
    Fence,
    Barrier,
    /// An asynchronous copy, and the wait for its event.
    Copy,
    Wait,
    /// Exchanges values between the work-items of its party.
    Collective,
    Image,
    Pipe,
    Print,
    Assertion,
    /// Takes a pointer, and accesses nothing that the kernel could get wrong.
    Address,
    /// One of the compiler's own, about which nothing more is known.
    Compilers,
};

/// The work-items that must all make the call.
enum class Party { Item, SubGroup, Group };

/// Named only where some analysis or check knows what it computes.
enum class Operation {
    Other,
    GlobalId,
    LocalId,
    GroupId,
    GlobalLinearId,
    LocalLinearId,
    GlobalSize,
    LocalSize,
    /// That of all groups but the last, where groups are uneven.
    FullLocalSize,
    GroupCount,
    GlobalOffset,
    SubGroupId,
    SubGroupLocalId,
    Add,
    Subtract,
    Increment,
    Decrement,
    And,
    Or,
    Xor,
    Min,
    Max,
    Clamp,
    Mul24,
    Mad24,
    /// `convert_T`, with no `_sat`.
    Convert,
    AnyOrAll,
    /// `atomic_init`, which is a plain store.
    Initialise,
    Exchange,
    /// Returns the old value.
    CompareExchange,
    /// Returns whether it succeeded, and leaves the old value in its second operand if not.
    TryExchange,
    Assert,
    AssertNear,
    /// `PRINT`, which is `printf` with the place and the work-item before it.
    TaggedPrint,
};

enum class Rounding { ToNearest, ToZero, Up, Down };

/// What a built-in function does. No check or analysis looks at a built-in's name.
struct BuiltinTraits {
    Role role = Role::None;
    Operation operation = Operation::Other;
    /// Of the memory or the image that it is given.
    AccessKind access = AccessKind::Read;
    Party party = Party::Item;
    /// The operand of an atomic that gives its memory order; 0 if it orders nothing.
    unsigned orderOperand = 0;
    /// The operand that gives its memory scope, if it is there.
    unsigned scopeOperand = 0;
    /// Its result is one of its operands, perhaps with another sign.
    bool choosesOperand = false;
    /// A lane of its result depends on other lanes of its operands.
    bool mixesLanes = false;
    /// Work-items with the same local id and the same operands get the same result.
    bool isAlikeInAllGroups = false;
    /// Its whole party gets one result, whatever the operands.
    bool givesAllOneResult = false;
    /// Only those of its party that make the call take part.
    bool allowsPartOfParty = false;
    bool maySkipOperands = false;
    /// Floating-point operations: so many for each lane, and so many more.
    int flopsPerLane = 1;
    int otherFlops = 0;

    // What the parts of its name say.
    bool knowsSubGroups = false;
    bool isStrided = false;
    bool isHalf = false;
    /// `vloada_half` and `vstorea_half`, which need the alignment of the whole vector.
    bool isAligned = false;
    Rounding rounding = Rounding::ToNearest;
    unsigned lanes = 1;
    Scalar pixel = Scalar::Float;
};

BuiltinTraits builtinNamed(std::string_view name);

} // namespace clyde::frontend
