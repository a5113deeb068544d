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
};

/// Gives every function `name`, a pointer to the work-item's zeroed struct of this type.
void passItemState(Rewriting& rewriting, const std::string& type, const std::string& name,
                   const std::function<KernelFrame(const Function&)>& frameOf);

/// Evaluates `expression` each time that control arrives at the statement.
void atStatement(Edits& edits, const Node& statement, const std::string& expression);

/// Evaluates `expression` wherever the kernel ends.
void atEnd(Edits& edits, const Function& kernel, const std::string& expression);

/// An expression for the flags of a barrier, which can be used after it.
std::string fenceFlagsOf(Edits& edits, const Node& barrier);

} // namespace clyde::frontend
