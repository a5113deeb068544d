#include "frontend/clang/name_index.h"

#include "embedded/builtinNotes.h"

#include "frontend/clang/clang_setup.h"
#include "model/text.h"
#include "model/type.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Index/IndexDataConsumer.h>
#include <clang/Index/IndexingAction.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

std::string declaratorText(clang::QualType type, const clang::ASTContext& context,
                           llvm::StringRef name = "")
{
    std::string text;
    llvm::raw_string_ostream stream(text);
    type.print(stream, context.getPrintingPolicy(), name);
    // Clang spells out the address space that nobody writes.
    for (const char* implied : {"__private ", " __private", "__private", "__generic "})
        text = replaceAll(text, implied, "");
    return text;
}

std::string signatureText(const clang::FunctionDecl& function)
{
    const clang::ASTContext& context = function.getASTContext();
    const auto parameterText = [&](const clang::ParmVarDecl* parameter) {
        return declaratorText(parameter->getOriginalType(), context, parameter->getName());
    };
    return fmt::format("{} {}({})", declaratorText(function.getReturnType(), context),
                       function.getNameAsString(),
                       join(mapped(function.parameters(), parameterText), ", "));
}

std::string keyOf(const clang::RecordDecl& record)
{
    return std::to_string(record.getCanonicalDecl()->getLocation().getRawEncoding());
}

std::string compoundOf(clang::QualType type)
{
    while (type->isPointerType() || type->isArrayType())
        type = clang::QualType(type->getPointeeOrArrayElementType(), 0);
    if (const auto* vector = type->getAs<clang::ExtVectorType>())
        return replaceAll(vector->getElementType().getCanonicalType().getAsString(), "unsigned ",
                          "u") +
               std::to_string(vector->getNumElements());
    return type->isRecordType() ? keyOf(*type->getAsRecordDecl()) : "";
}

Declaration describe(const clang::NamedDecl& named)
{
    using Kind = Declaration::Kind;
    const clang::ASTContext& context = named.getASTContext();
    Declaration result{Kind::Type, named.getNameAsString()};
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&named))
        return {Kind::Function, result.name, signatureText(*function)};
    if (const auto* constant = llvm::dyn_cast<clang::EnumConstantDecl>(&named))
        return {Kind::Constant, result.name,
                fmt::format("{} = {}", result.name, constant->getInitVal().getExtValue())};
    if (const auto* value = llvm::dyn_cast<clang::ValueDecl>(&named)) {
        const auto* field = llvm::dyn_cast<clang::FieldDecl>(value);
        result.kind = field != nullptr ? Kind::Field : Kind::Variable;
        result.text = declaratorText(value->getType(), context, result.name);
        result.compound = compoundOf(value->getType());
        result.owner = field != nullptr ? keyOf(*field->getParent()) : "";
    } else if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&named)) {
        result.text = "typedef " + declaratorText(alias->getUnderlyingType(), context, result.name);
    } else if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&named)) {
        result.text = fmt::format("{} {}", tag->getKindName().str(), result.name);
    }
    return result;
}

class NameIndexer final : public clang::index::IndexDataConsumer {
public:
    NameIndexer(const clang::SourceManager& sources, const SourceMap& map, SourceIndex& index)
        : sources_(sources), map_(map), index_(index)
    {
    }

    bool handleDeclOccurrence(const clang::Decl* declaration, clang::index::SymbolRoleSet /*roles*/,
                              llvm::ArrayRef<clang::index::SymbolRelation> /*relations*/,
                              clang::SourceLocation at, ASTNodeInfo /*node*/) override
    {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        const Location where = placeOf(at, &SourceMap::locateSpelling);
        if (named == nullptr || named->getIdentifier() == nullptr || where.line == 0 ||
            !sources_.isWrittenInMainFile(named->getLocation()))
            return true;
        const auto [known, isNew] =
            numbers_.try_emplace(named->getCanonicalDecl(), index_.declarations.size());
        if (isNew)
            add(*named);
        index_.files[where.file].occurrences.push_back({where.line, where.column, known->second});
        return true;
    }

private:
    Location placeOf(clang::SourceLocation at,
                     Location (SourceMap::*locate)(Offset) const = &SourceMap::locate) const
    {
        const auto [file, offset] = sources_.getDecomposedLoc(sources_.getFileLoc(at));
        return file == sources_.getMainFileID() ? (map_.*locate)(offset) : Location();
    }

    void add(const clang::NamedDecl& named)
    {
        const clang::NamedDecl* defined = nullptr;
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&named))
            defined = function->getDefinition();
        else if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&named))
            defined = tag->getDefinition();
        defined = defined != nullptr ? defined : &named;
        Declaration& declaration = index_.declarations.emplace_back(describe(*defined));
        declaration.where = placeOf(defined->getLocation());
        declaration.lines = {placeOf(defined->getBeginLoc()).line,
                             placeOf(defined->getEndLoc()).line};
        declaration.isKernel = defined->hasAttr<clang::OpenCLKernelAttr>();
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(defined->getDeclContext());
            function != nullptr && function->hasAttr<clang::OpenCLKernelAttr>() &&
            llvm::isa<clang::ParmVarDecl>(defined))
            declaration.owner = function->getNameAsString();
        if (const clang::DeclContext* function = defined->getParentFunctionOrMethod())
            declaration.lastLine =
                std::max(placeOf(llvm::cast<clang::Decl>(function)->getEndLoc()).line,
                         declaration.where.line);
    }

    const clang::SourceManager& sources_;
    const SourceMap& map_;
    SourceIndex& index_;
    std::map<const clang::Decl*, unsigned> numbers_;
};

/// "floatn cos(floatn)" for "float4 cos(float4)".
std::string withoutWidths(std::string signature)
{
    for (const ScalarInfo& scalar : allScalars())
        for (const unsigned lanes : {2U, 3U, 4U, 8U, 16U})
            for (const std::string_view after : {" ", ",", ")"})
                if (const std::string name = Type::of(scalar.scalar, lanes).name;
                    contains(signature, name))
                    signature = replaceAll(signature, fmt::format("{}{}", name, after),
                                           fmt::format("{}n{}", scalar.name, after));
    return signature;
}

void foldWidths(std::vector<std::string>& signatures)
{
    const std::vector<std::string> general = mapped(signatures, withoutWidths);
    std::vector<std::string> folded;
    for (std::size_t i = 0; i < signatures.size(); ++i) {
        const std::string& text =
            std::ranges::count(general, general[i]) >= 5 ? general[i] : signatures[i];
        if (std::ranges::find(folded, text) == folded.end())
            folded.push_back(text);
    }
    // The types that most kernels use come first.
    std::ranges::stable_sort(folded, {}, [](const std::string& text) {
        return std::pair(contains(text, "double") || contains(text, "half") ||
                             contains(text, "char") || contains(text, "short") ||
                             contains(text, "long"),
                         !contains(text, "float"));
    });
    signatures = std::move(folded);
}

void addBuiltin(const clang::NamedDecl& named, Builtins& builtins)
{
    Builtin& builtin = builtins[named.getNameAsString()];
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&named))
        builtin.signatures.push_back(signatureText(*function));
}

/// A line of the notes has patterns and a sentence. The first that matches a name is its own.
void describe(Builtins& builtins)
{
    for (const std::string& line : split(trim(embedded::builtinNotes), '\n')) {
        const std::size_t colon = line.find(": ");
        for (const std::string& pattern : split(line.substr(0, colon), ' ')) {
            if (!contains(pattern, "*"))
                builtins[pattern].description = line.substr(colon + 2);
            const std::string start = pattern.substr(0, pattern.find('*'));
            for (auto at = builtins.lower_bound(start);
                 at != builtins.end() && at->first.starts_with(start); ++at)
                if (at->second.description.empty() && matchesPattern(at->first, pattern) &&
                    (!at->second.signatures.empty() || start == "as_"))
                    at->second.description = line.substr(colon + 2);
        }
    }
}

} // namespace

void indexTree(clang::ASTContext& context, clang::Preprocessor& preprocessor, const SourceMap& map,
               SourceIndex& index)
{
    std::vector<const clang::Decl*> own;
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
        if (context.getSourceManager().isWrittenInMainFile(declaration->getLocation()))
            own.push_back(declaration);
    clang::index::IndexingOptions options;
    options.IndexFunctionLocals = true;
    options.IndexMacros = false;
    NameIndexer indexer(context.getSourceManager(), map, index);
    clang::index::indexTopLevelDecls(context, preprocessor, own, indexer, options);
}

Builtins readBuiltins()
{
    Builtins builtins;
    const auto compiler =
        makeCompiler({"-cl-std=CL2.0", "-fblocks", openClHeaderFolder() + "/opencl-c.h"}, {}, 64,
                     [](auto&&...) {});
    withTree(*compiler, "", [&](clang::ASTContext& context) {
        for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
            if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
                named != nullptr && named->getIdentifier() != nullptr)
                addBuiltin(*named, builtins);
        const clang::Preprocessor& preprocessor = compiler->getPreprocessor();
        for (const auto& macro : preprocessor.macros())
            if (preprocessor.getMacroInfo(macro.first) != nullptr)
                builtins[macro.first->getName().str()];
    });
    std::erase_if(builtins, [](const auto& entry) {
        return entry.first.starts_with('_') || contains(entry.first, "intel_") ||
               entry.first.ends_with("_INTEL");
    });
    for (auto& [name, builtin] : builtins)
        foldWidths(builtin.signatures);
    describe(builtins);
    return builtins;
}

} // namespace clyde::frontend
