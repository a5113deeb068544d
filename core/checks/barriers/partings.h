#pragma once

#include "model/finding.h"

#include <vector>

namespace clyde {

/// A place at which work-items can go different ways.
struct Parting {
    enum class Kind { Branch, Loop, Jump, Return };

    Kind kind = Kind::Branch;
    /// The place itself, and for a jump then the condition that it stands under.
    std::vector<Note> notes;
};

/// What the pass keeps about the whole program. A site's values are the number of its vote and, for
/// the work-items that are absent, an index into this.
using Partings = std::vector<Parting>;

} // namespace clyde
