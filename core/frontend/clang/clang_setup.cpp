#include "frontend/clang/clang_setup.h"

#include "os/system.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <filesystem>

namespace clyde::frontend {
namespace {

class ForwardingConsumer final : public clang::DiagnosticConsumer {
public:
    explicit ForwardingConsumer(DiagnosticHandler handler) : handler_(std::move(handler)) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic& diagnostic) override
    {
        llvm::SmallString<128> message;
        diagnostic.FormatDiagnostic(message);
        DiagnosticLevel ours = DiagnosticLevel::Warning;
        if (level != clang::DiagnosticsEngine::Warning)
            ours = level < clang::DiagnosticsEngine::Warning ? DiagnosticLevel::Note
                                                             : DiagnosticLevel::Error;
        handler_(ours, std::string(message), diagnostic);
    }

private:
    DiagnosticHandler handler_;
};

class TreeConsumer final : public clang::ASTConsumer {
public:
    explicit TreeConsumer(std::function<void(clang::ASTContext&)> use) : use_(std::move(use)) {}
    void HandleTranslationUnit(clang::ASTContext& context) override { use_(context); }

private:
    std::function<void(clang::ASTContext&)> use_;
};

class TreeAction final : public clang::ASTFrontendAction {
public:
    TreeAction(std::string prelude, std::function<void(clang::ASTContext&)> use)
        : prelude_(std::move(prelude)), use_(std::move(use))
    {
    }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef /*file*/) override
    {
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        preprocessor.setPredefines(preprocessor.getPredefines() + prelude_);
        return std::make_unique<TreeConsumer>(use_);
    }

private:
    std::string prelude_;
    std::function<void(clang::ASTContext&)> use_;
};

} // namespace

std::string openClHeaderFolder()
{
    const std::string packed = os::programBeside("clang-headers");
    return std::filesystem::exists(packed) ? packed : CLYDE_CLANG_HEADERS;
}

std::shared_ptr<clang::CompilerInstance> makeCompiler(std::vector<std::string> arguments,
                                                      const std::vector<std::string>& options,
                                                      unsigned addressBits,
                                                      DiagnosticHandler handler)
{
    arguments.insert(
        arguments.end(),
        {"-triple", addressBits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown", "-x",
         "cl", "-nostdsysteminc", "-nobuiltininc", "-ferror-limit", "50", "-fno-caret-diagnostics",
         "-fbracket-depth", "2048", "-Wno-unknown-warning-option", "-fgnu-keywords",
         // Drivers, being older, only warn about these.
         "-Wno-error=int-conversion", "-Wno-error=implicit-int"});
    for (const std::string& option : options)
        if (option == "-w" || option.starts_with("-W") || option == "-cl-single-precision-constant")
            arguments.push_back(option);
    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments)
        pointers.push_back(argument.c_str());

    auto compiler = std::make_shared<clang::CompilerInstance>();
    compiler->createDiagnostics(new clang::IgnoringDiagConsumer);
    clang::CompilerInvocation::CreateFromArgs(compiler->getInvocation(), pointers,
                                              compiler->getDiagnostics());
    // Again, now that the options say which warnings are on.
    compiler->createDiagnostics(new ForwardingConsumer(std::move(handler)));
    return compiler;
}

void withTree(clang::CompilerInstance& compiler, const std::string& prelude,
              const std::function<void(clang::ASTContext&)>& use)
{
    TreeAction action(prelude, use);
    compiler.ExecuteAction(action);
}

} // namespace clyde::frontend
