#pragma once

#include "frontend/syntax/syntax.h"

namespace clyde::frontend {

/// A read or a write of memory that may lie out of bounds.
struct Access {
    struct Index {
        const Node* value = nullptr;
        std::uint64_t stride = 0;
        /// The array or vector that it goes into; null when it is added to the pointer.
        const Node* array = nullptr;
        /// 0 if there is none to check.
        std::uint64_t length = 0;
    };

    /// The load, assignment, increment or call.
    const Node* node = nullptr;
    /// What is accessed; for a call, the pointer argument.
    const Node* target = nullptr;
    /// `target` without a choice of lanes. Null for a call, and for `p->x` on a vector.
    const Node* addressed = nullptr;
    /// The pointer that it goes through; null when it goes straight into a variable.
    const Node* pointer = nullptr;
    AccessKind kind = AccessKind::Read;
    /// From the root outwards.
    std::vector<Index> indices;
    /// Of the fields on the way.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    /// For a copy of many elements, their count, and perhaps how far apart they lie.
    const Node* count = nullptr;
    const Node* spacing = nullptr;
    /// A built-in's second result, such as that of `sincos`.
    bool isResult = false;

    bool reads() const { return clyde::reads(kind); }
    bool writes() const { return clyde::writes(kind); }
};

/// The accesses that `node` itself makes: none for a plain variable, two for a copy.
std::vector<Access> accessesOf(const Node& node);

/// Also those of a whole variable or of its fields, which cannot be out of bounds.
std::vector<Access> accessesWithVariablesOf(const Node& node);

/// The way from a variable or a pointer to an lvalue, with nothing accessed yet.
Access pathTo(const Node& lvalue);

/// The variable that an lvalue lies in, or that its pointer is read from. Null if it is not plain.
const Variable* rootVariableOf(const Node& expression);

/// The variable that an access lies in. Null if it goes through a pointer.
const Variable* variableAround(const Access& access);

/// As its pointer or its variable is declared; private for a temporary.
Space spaceOf(const Access& access);

/// Of a variable, or of the buffer that a parameter points to.
Space spaceOf(const Variable& object);

/// Where a finding about the access lies.
Offset focusOf(const Access& access);

/// The variable that `lvalue` lies in, if only its name can reach it.
const Variable* registerOf(const Node& lvalue);

/// The same, also for an array or a struct.
const Variable* namedVariableOf(const Node& lvalue);

bool mayBeMisaligned(const Access& access, const Program& program);

/// Whether a built-in that takes a pointer is one whose use of it `accessesOf` describes.
bool isUnderstoodBuiltin(const Node& call);

/// `&x`, or an array that is used as a pointer for more than a subscript.
bool letsAddressOut(const Node& node);

/// Whether a pointer made from this array keeps the array's own bounds, not its struct's.
bool narrowsBounds(const Node& decay);

/// The lanes of the whole vector that `node` chooses, in order; empty if it is no choice of lanes.
std::vector<unsigned> lanesChosenBy(const Node& lvalue);

} // namespace clyde::frontend
