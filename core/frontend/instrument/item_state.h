#pragma once

#include "frontend/instrument/rewriting.h"

// For the passes that keep a struct for each work-item, and that act at each statement.

namespace clyde::frontend {

struct KernelFrame {
    /// Declarations, and what the host passes for each.
    std::vector<std::pair<std::string, protocol::HiddenArgument>> parameters;
    /// Statements that set the state up.
    std::string atStart;
    /// An expression for wherever the work-item ends; may be empty.
    std::string atEnd;
    /// What must last as long as the kernel, and stand in no inner block.
    std::string declarations;
};

/// Gives every function `name`, a pointer to the work-item's zeroed struct of this type.
void passItemState(Rewriting& rewriting, const std::string& type, const std::string& name,
                   const std::function<KernelFrame(const Function&)>& frameOf);

/// Memory that a check shares within each work-group. It is local if there is room, and else
/// global.
class GroupMemory {
public:
    /// `name` becomes a pointer to `words` `uint`s, which start with any value.
    GroupMemory(const Rewriting& rewriting, Pass user, std::string name, std::uint64_t words);

    /// Not if it must be global, and there are too many groups.
    bool fits() const { return fits_; }
    /// With its space: "__local ".
    std::string_view qualifier() const
    {
        return qualifierOf(isLocal_ ? Space::Local : Space::Global);
    }
    /// Adds to what a kernel starts with.
    void addTo(KernelFrame& frame) const;

private:
    Pass user_;
    std::string name_;
    std::uint64_t words_;
    bool isLocal_ = true;
    bool fits_ = true;
};

/// Evaluates `expression` each time that control arrives at the statement.
void atStatement(Edits& edits, const Node& statement, const std::string& expression);

/// Evaluates `expression` wherever the kernel ends.
void atEnd(Edits& edits, const Function& kernel, const std::string& expression);

/// Puts the kernel's statements into the block that `opening` begins, from after the last
/// declaration that may not stand in one. A kernel with a `goto` stays as it is.
void encloseBody(Edits& edits, const Function& kernel, const std::string& opening);

/// An expression for the flags of a barrier, which can be used after it.
std::string fenceFlagsOf(Edits& edits, const Node& barrier);

} // namespace clyde::frontend
