#include "frontend/clang/parse.h"

#include "embedded/debugDeclarationsSource.h"
#include "frontend/clang/clang_setup.h"
#include "frontend/clang/name_index.h"
#include "frontend/clang/tree_builder.h"
#include "model/text.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// Those that Clang's `-cl-ext` knows.
const std::vector<std::string>& languageExtensions()
{
    static const std::vector<std::string> names{
#define OPENCL_GENERIC_EXTENSION(name, ...) #name,
#include <clang/Basic/OpenCLExtensions.def>
    };
    return names;
}

std::string deviceMacro(const protocol::Analyse& request, const std::string& name)
{
    const auto found = request.deviceMacros.find(name);
    return found == request.deviceMacros.end() ? "" : found->second.value_or("");
}

std::vector<std::string> languageArguments(const protocol::Analyse& request,
                                           const std::string& text)
{
    const auto has = [&](const std::string& name) { return !deviceMacro(request, name).empty(); };
    std::string extensions = "-cl-ext=-all";
    for (const std::string& name : languageExtensions()) {
        // Clang insists that the two names of one feature agree.
        const bool hasTwin = (name == "__opencl_c_fp64" || name == "__opencl_c_3d_image_writes")
                                 ? has("cl_khr_" + name.substr(11))
                                 : (name == "cl_khr_fp64" || name == "cl_khr_3d_image_writes") &&
                                       has("__opencl_c_" + name.substr(7));
        if ((has(name) || hasTwin || name == "__cl_clang_variadic_functions" ||
             name == "__opencl_c_images"))
            extensions += ",+" + name;
    }
    std::string version = deviceMacro(request, "__OPENCL_C_VERSION__");
    // Clang 16 knows no later version, and those only add to 3.0.
    if (version.size() == 3 && version >= "300")
        version = "300";
    else if (version != "110" && version != "200")
        version = "120";
    std::vector<std::string> arguments{fmt::format("-cl-std=CL{}.{}", version[0], version[1]),
                                       extensions, "-finclude-default-header", "-internal-isystem",
                                       openClHeaderFolder()};
    // Clang's table of built-ins is much faster than its header, but lacks Intel's.
    if (!contains(text, "intel_sub_group_"))
        arguments.emplace_back("-fdeclare-opencl-builtins");
    if (version == "200")
        arguments.emplace_back("-fblocks");
    return arguments;
}

bool isRedefinition(unsigned id)
{
    namespace diag = clang::diag;
    constexpr std::array<unsigned, 6> ids{diag::err_redefinition,
                                          diag::err_redefinition_different_kind,
                                          diag::err_redefinition_different_type,
                                          diag::err_redefinition_different_typedef,
                                          diag::err_redefinition_of_enumerator,
                                          diag::err_conflicting_types};
    return llvm::is_contained(ids, id);
}

void addDiagnostic(Program& program, DiagnosticLevel level, const std::string& message,
                   const clang::Diagnostic& diagnostic)
{
    std::optional<Offset> offset;
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
        const clang::SourceManager& sources = diagnostic.getSourceManager();
        const auto [file, at] =
            sources.getDecomposedLoc(sources.getFileLoc(diagnostic.getLocation()));
        if (file == sources.getMainFileID())
            offset = at;
    }
    if (level == DiagnosticLevel::Note) {
        if (offset && !program.diagnostics.empty())
            program.diagnostics.back().notes.emplace_back(*offset, message);
        return;
    }
    const std::string group =
        clang::DiagnosticIDs::getWarningOptionForDiag(diagnostic.getID()).str();
    const bool isFineInMacro =
        !group.empty() &&
        contains(" parentheses-equality unused-value unused-comparison tautological-compare "
                 "constant-logical-operand self-assign empty-body xor-used-as-pow "
                 "tautological-constant-out-of-range-compare tautological-pointer-compare "
                 "pointer-bool-conversion ",
                 " " + group + " ");
    program.diagnostics.push_back(
        {level == DiagnosticLevel::Error ? Severity::Error : Severity::Warning,
         offset,
         message,
         {},
         isFineInMacro,
         isRedefinition(diagnostic.getID())});
}

std::shared_ptr<clang::CompilerInstance>
compilerFor(const std::string& text, const protocol::Analyse& request, DiagnosticHandler handler)
{
    std::vector<std::string> arguments = languageArguments(request, text);
    arguments.emplace_back("preprocessed.cl");
    auto compiler =
        makeCompiler(arguments, request.options, request.addressBits, std::move(handler));
    compiler->getPreprocessorOpts().addRemappedFile(
        "preprocessed.cl", llvm::MemoryBuffer::getMemBufferCopy(text).release());
    return compiler;
}

std::string preludeFor(const protocol::Analyse& request)
{
    std::string prelude(embedded::debugDeclarationsSource);
    for (const auto& [name, value] : request.deviceMacros)
        if (value && parseNumber(*value))
            prelude += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, *value);
    return prelude;
}

} // namespace

std::vector<std::string> languageMacros()
{
    std::vector<std::string> names = languageExtensions();
    names.insert(names.end(), {"__OPENCL_C_VERSION__", "__OPENCL_VERSION__", "__IMAGE_SUPPORT__"});
    for (const char* part :
         {"ballot", "clustered_reduce", "extended_types", "non_uniform_arithmetic",
          "non_uniform_vote", "rotate", "shuffle", "shuffle_relative"})
        names.push_back(fmt::format("cl_khr_subgroup_{}", part));
    return names;
}

std::unique_ptr<Program> parse(const std::string& text, const protocol::Analyse& request)
{
    auto program = std::make_unique<Program>();
    program->text = text;
    const auto compiler =
        compilerFor(text, request, [&](auto&&... all) { addDiagnostic(*program, all...); });
    withTree(*compiler, preludeFor(request),
             [&](clang::ASTContext& context) { buildTree(context, *program); });
    program->hasErrors = compiler->getDiagnostics().hasErrorOccurred();
    return program;
}

void addNames(const std::string& text, const protocol::Analyse& request, const SourceMap& map,
              SourceIndex& index)
{
    const auto compiler = compilerFor(text, request, [](auto&&...) {});
    withTree(*compiler, preludeFor(request), [&](clang::ASTContext& context) {
        indexTree(context, compiler->getPreprocessor(), map, index);
    });
}

} // namespace clyde::frontend
