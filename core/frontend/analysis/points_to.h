#pragma once

#include "frontend/syntax/access.h"

#include <map>

namespace clyde::frontend {

// Finds every object that a pointer can point into. The race check needs no shadow for the others,
// and a kernel may run twice if it writes none that it reads.
//
// The order of statements is ignored: a variable may hold whatever is assigned to it anywhere. So
// the answer can be too large, and never too small. A pointer that comes from anything but those
// assignments, arithmetic on pointers, or an object's address may point anywhere.

/// The buffers, images and variables that an expression may point into, in any order of statements.
class PointsTo {
public:
    struct Targets {
        /// Parameters of the launched kernels, and variables.
        std::set<const Variable*> objects;
        /// It may also point anywhere else: it has been in memory, or has been an integer.
        bool isOpen = false;
    };

    explicit PointsTo(const std::vector<const Function*>& launched);

    Targets of(const Node& pointer) const;
    Targets of(const Access& access) const;
    /// Where an lvalue lies.
    Targets around(const Node& lvalue) const;

private:
    class Search;

    std::set<const Function*> launched_;
    std::multimap<const Variable*, const Node*> assigned_;
    std::multimap<const Function*, const Node*> returned_;
};

} // namespace clyde::frontend
