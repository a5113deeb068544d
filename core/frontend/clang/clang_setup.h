#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
class Diagnostic;
} // namespace clang

namespace clyde::frontend {

enum class DiagnosticLevel { Note, Warning, Error };

using DiagnosticHandler =
    std::function<void(DiagnosticLevel, const std::string& message, const clang::Diagnostic&)>;

/// A compiler for OpenCL C with these further `-cc1` arguments. Of the user's `options` it takes
/// those that change the language or its warnings.
std::shared_ptr<clang::CompilerInstance> makeCompiler(std::vector<std::string> arguments,
                                                      const std::vector<std::string>& options,
                                                      unsigned addressBits,
                                                      DiagnosticHandler handler);

/// Parses the compiler's input after `prelude`, and shows the tree to `use`.
void withTree(clang::CompilerInstance& compiler, const std::string& prelude,
              const std::function<void(clang::ASTContext&)>& use);

/// Where Clang's opencl-c.h is: in Clyde's archive, or else in the Clang that it was built with.
std::string openClHeaderFolder();

} // namespace clyde::frontend
