#pragma once

#include "frontend/syntax/syntax.h"

namespace clang {
class ASTContext;
}

namespace clyde::frontend {

/// Fills `program`, whose text is set, from Clang's tree of that text.
void buildTree(clang::ASTContext& context, Program& program);

} // namespace clyde::frontend
