#pragma once

#include "checks/bounds/bounds_table.h"
#include "frontend/instrument/rewriting.h"

// Makes the bounds of its object travel with every pointer, so that running from one buffer into
// the next is caught.
//
// Beside each pointer variable and parameter goes a hidden `__clyde_bounds`, assigned wherever the
// pointer is; the optimiser removes nearly all of it. A pointer that goes into memory or becomes an
// integer leaves its bounds in a table (escapes.cl), where they are looked up when
// it comes back. Only programs that do so pay for the table.
namespace clyde::frontend {

class Provenance {
public:
    /// Adds the hidden variables and parameters to all functions.
    explicit Provenance(Rewriting& rewriting);

    /// An expression for the bounds of `pointer`, which is right once that has been evaluated.
    std::string boundsOf(const Node& pointer);

    /// Call after the last `boundsOf`.
    MemoryObjects finish();

private:
    struct Bounds {
        std::string text;
        /// Right only after the pointer's evaluation, not before.
        bool comesAfter = false;
    };

    const Bounds& find(const Node& pointer);
    Bounds work(const Node& pointer);
    Bounds ofAddress(const Node& pointer);
    Bounds ofCast(const Node& cast);
    Bounds ofCall(const Node& call);
    Bounds ofWrite(const Node& write);
    Bounds ofChoice(const Node& choice);
    Bounds afterwards(const Node& pointer,
                      const std::function<std::string(const std::string&)>& bounds);
    Bounds recalled(const Node& pointer);
    Bounds unknown(const Node& pointer);

    bool mayBeStatic(const Node& pointer) const;
    void prepareFunction(const Function& function);
    void follow(const Node& node, const Function& function);
    void prepareBlock(const Function& block);
    void followDeclarator(const Node& declarator);
    void followBlockLiteral(const Node& literal);
    Bounds ofBlockCall(const Node& call);
    void copyAfter(const Node& pointer, const std::string& destination);
    void escape(const Node& pointer);
    std::string spanOf(const Variable& variable);
    unsigned addObject(MemoryObject object);

    Rewriting& rewriting_;
    Edits& edits_;
    bool needsTable_ = false;
    bool narrows_ = false;
    std::map<const Node*, Bounds> bounds_;
    std::map<const Variable*, unsigned> numbers_;
    MemoryObjects objects_{{"a null pointer"}, {"no buffer"}};
};

} // namespace clyde::frontend
