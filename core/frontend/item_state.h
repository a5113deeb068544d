#pragma once

#include "frontend/rewriting.h"

// For the passes that keep a struct for each work-item, and that act at each statement.

namespace clyde::frontend {

struct KernelFrame {
    /// Declarations, and what the host passes for each.
    std::vector<std::pair<std::string, ipc::HiddenArgument>> parameters;
    /// Statements that set the state up.
    std::string atStart;
    /// An expression for wherever the work-item ends; may be empty.
    std::string atEnd;
};

/// Gives every function `name`, a pointer to the work-item's zeroed struct of this type.
void passItemState(Rewriting& rewriting, const std::string& type, const std::string& name,
                   const std::function<KernelFrame(const Function&)>& frameOf);

/// Whether control arrives at `node` as at a statement of its own. Not so for a block, a label, or
/// a loop under a pragma, where the pragma's node is the statement.
bool isStatement(const Node& node);

/// Evaluates `expression` each time that control arrives at the statement.
void atStatement(Edits& edits, const Node& statement, const std::string& expression);

/// Whether it declares what may stand in no inner block, such as `__local` memory.
bool needsKernelScope(const Node& node);

/// An expression for the flags of a barrier, which can be used after it.
std::string fenceFlagsOf(Edits& edits, const Node& barrier);

/// What decides an `if`, a `switch` or a loop; null for all else, and for `for (;;)`.
const Node* conditionOf(const Node& statement);

} // namespace clyde::frontend
