#pragma once

#include "model/source_index.h"

#include <memory>

namespace clang {
class PPCallbacks;
class Preprocessor;
} // namespace clang

namespace clyde::frontend {

/// Notes the user's macros, includes and skipped lines in `index`, as the preprocessor meets them.
std::unique_ptr<clang::PPCallbacks> makeDirectiveIndexer(const clang::Preprocessor& preprocessor,
                                                         SourceIndex& index);

} // namespace clyde::frontend
