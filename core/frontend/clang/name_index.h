#pragma once

#include "frontend/syntax/source_map.h"
#include "model/source_index.h"

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace clyde::frontend {

/// Adds the declarations of the preprocessed text, and their uses, at the user's own places.
void indexTree(clang::ASTContext& context, clang::Preprocessor& preprocessor, const SourceMap& map,
               SourceIndex& index);

/// The functions, types and constants of Clang's opencl-c.h, with all extensions on.
Builtins readBuiltins();

} // namespace clyde::frontend
