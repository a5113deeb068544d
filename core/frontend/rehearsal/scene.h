#pragma once

#include "frontend/rehearsal/spread.h"
#include "frontend/syntax/syntax.h"

namespace clyde::frontend {

/// What a rehearsal knows of an expression or a variable.
struct Held {
    /// For a pointer, its offset in bytes.
    Spread number;
    /// What a pointer points into: a variable, or a kernel's parameter.
    const Variable* object = nullptr;
    /// It has the bounds of an array within that object.
    bool isNarrowed = false;
    /// Of a private variable: the bytes that every work-item has written.
    std::shared_ptr<std::vector<bool>> written;
};

/// The work-items that are at one place in the program, and their variables.
struct Scene {
    /// Empty if there are none.
    Crowd crowd;
    /// By `Script::slotOf`.
    std::vector<Held> variables;

    bool isReached() const { return !crowd.empty(); }
    /// Keeps those for which `truth` is not 0, and returns the others. One for which it is unknown
    /// goes both ways.
    Scene divide(const Spread& truth, Effort& effort);
    void add(Scene others, SpreadArithmetic& arithmetic);
    void doubtAll();
    /// Those that are here are as sure to be as they were at an earlier place.
    void regain(const Crowd& earlier);
    bool hasDoubt() const;
};

Held merged(const Held& a, const Crowd& withA, const Held& b, const Crowd& withB,
            SpreadArithmetic& arithmetic);

} // namespace clyde::frontend
