#include "frontend/clang/preprocess.h"

#include "embedded/debugMacrosSource.h"
#include "frontend/clang/clang_setup.h"
#include "frontend/clang/directive_index.h"
#include "frontend/clang/source_files.h"
#include "frontend/clang/token_map.h"
#include "model/hints.h"
#include "model/text.h"
#include "os/files.h"
#include "protocol/codec.h"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/LexDiagnostic.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <filesystem>
#include <fmt/core.h>
#include <set>

namespace clyde::frontend {
namespace {

using clang::SourceLocation;
using Names = std::set<std::string, std::less<>>;

constexpr std::size_t mostTokens = 10'000'000;

bool isOwnMacro(std::string_view name)
{
    return name == "assert" || name == "assert_near" || name == "PRINT";
}

/// Passes on the pragmas that the preprocessor itself does not act on.
class PragmaCopier final : public clang::PragmaHandler {
public:
    PragmaCopier(std::string start, TokenMap& tokens) : start_(std::move(start)), tokens_(tokens) {}

    void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                      clang::Token& token) override
    {
        // `#pragma unroll COUNT` needs its macro expanded; an extension's name is a macro too.
        const std::string first = token.is(clang::tok::eod) ? "" : preprocessor.getSpelling(token);
        const bool expands = first != "OPENCL" && first != "STDC";
        tokens_.beginDirective(start_, introducer.Loc);
        while (token.isNot(clang::tok::eod)) {
            tokens_.addToken(preprocessor.getSpelling(token), token.getLocation());
            if (expands)
                preprocessor.Lex(token);
            else
                preprocessor.LexUnexpandedToken(token);
        }
        tokens_.endDirective();
    }

private:
    std::string start_;
    TokenMap& tokens_;
};

class Expansion {
public:
    /// `usersOwn` are those of Clyde's macros whose names the source declares as functions.
    Expansion(const protocol::Analyse& request, Names& usersOwn)
        : request_(request), usersOwn_(usersOwn)
    {
    }

    Preprocessed run();

    void noteTest(std::string_view name)
    {
        if (!request_.deviceMacros.contains(std::string(name)) && !isOwnMacro(name) &&
            name != "NDEBUG")
            toAsk_.emplace(name);
    }

    void noteExpansion(std::string_view name, const clang::MacroInfo& macro, SourceLocation at)
    {
        spend(4, at);
        if (name == "__LINE__")
            result_.lineMacroUses.push_back(
                locationOf(sources(), sources().getExpansionRange(at).getEnd()));
        if (!isOwnMacro(name) || !isPredefined(macro.getDefinitionLoc()) ||
            findBinding(request_.defines, name) != nullptr)
            return;
        // After a type and outside all functions, the name is being declared.
        const bool isDeclared = braceDepth_ == 0 && followsWord_ && at.isFileID();
        (isDeclared ? usersOwn_ : usedOwn_).emplace(name);
    }

    /// A macro that expands to nothing costs time too, and so does one endless token.
    void spend(std::size_t tokens, SourceLocation at)
    {
        spent_ += tokens;
        if (spent_ > mostTokens)
            protocol::abandonRequest(
                {FindingKind::Build,
                 fmt::format("The source expands to more than {} tokens, which is Clyde's limit",
                             groupedDigits(mostTokens)),
                 locationOf(sources(), sources().getExpansionLoc(at)), Severity::Error,
                 "Look for a macro or an include that multiplies."});
    }

    void copyDirective(const std::string& text, SourceLocation at)
    {
        tokens_->beginDirective(text, at);
        tokens_->endDirective();
    }

    bool isPredefined(SourceLocation at) const
    {
        return sources().getFileID(at) == compiler_->getPreprocessor().getPredefinesFileID();
    }

    /// Pastes the current file up to `begin`, and goes on from `end`.
    void cutFromPlain(SourceLocation begin, SourceLocation end)
    {
        const auto [file, offset] = sources().getDecomposedLoc(begin);
        pasteUpTo(file, offset);
        pasted_[file] = sources().getFileOffset(end);
    }

    void pasteUpTo(clang::FileID file, std::size_t end)
    {
        if (const auto entry = sources().getFileEntryRefForID(file)) {
            const std::string_view text = sources().getBufferData(file);
            result_.plain.append(tidyPath(entry->getName()), text, pasted_[file],
                                 std::min(end, text.size()));
        }
    }

    const clang::SourceManager& sources() const { return compiler_->getSourceManager(); }
    const clang::LangOptions& language() const { return compiler_->getLangOpts(); }

private:
    void setUp();
    std::string predefines();
    std::string usersDefines() const;
    void lexAll();
    void onDiagnostic(DiagnosticLevel level, const std::string& message,
                      const clang::Diagnostic& diagnostic);

    struct DeviceMacro {
        std::string name;
        unsigned end = 0;
    };

    const protocol::Analyse& request_;
    Names& usersOwn_;
    Names usedOwn_;
    Names toAsk_;
    std::shared_ptr<SourceTexts> texts_ = std::make_shared<SourceTexts>();
    std::shared_ptr<clang::CompilerInstance> compiler_;
    std::shared_ptr<TokenMap> tokens_;
    /// By the offset of their value among the predefines.
    std::map<unsigned, DeviceMacro> deviceMacros_;
    std::map<clang::FileID, std::size_t> pasted_;
    Preprocessed result_;
    std::size_t spent_ = 0;
    int braceDepth_ = 0;
    bool followsWord_ = false;
    bool dropsNotes_ = false;
};

class Observer final : public clang::PPCallbacks {
public:
    explicit Observer(Expansion& expansion) : expansion_(expansion) {}

    void Ifdef(SourceLocation /*at*/, const clang::Token& name,
               const clang::MacroDefinition& macro) override
    {
        Defined(name, macro, {});
    }
    void Ifndef(SourceLocation /*at*/, const clang::Token& name,
                const clang::MacroDefinition& macro) override
    {
        Defined(name, macro, {});
    }
    void Defined(const clang::Token& name, const clang::MacroDefinition& macro,
                 clang::SourceRange /*range*/) override
    {
        if (!macro)
            expansion_.noteTest(name.getIdentifierInfo()->getName());
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                      clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override
    {
        expansion_.noteExpansion(name.getIdentifierInfo()->getName(), *macro.getMacroInfo(),
                                 name.getLocation());
    }

    /// The name may be one of the vendor's, which only the driver can undefine.
    void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& macro,
                        const clang::MacroDirective* /*undefinition*/) override
    {
        if (!macro || expansion_.isPredefined(macro.getMacroInfo()->getDefinitionLoc()))
            expansion_.copyDirective("#undef " + name.getIdentifierInfo()->getName().str(),
                                     name.getLocation());
    }

    void InclusionDirective(SourceLocation hash, const clang::Token& /*keyword*/,
                            llvm::StringRef /*name*/, bool /*isAngled*/,
                            clang::CharSourceRange nameRange, clang::OptionalFileEntryRef /*file*/,
                            llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                            const clang::Module* /*imported*/,
#if CLANG_VERSION_MAJOR >= 19
                            bool /*isImported*/,
#endif

                            clang::SrcMgr::CharacteristicKind /*kind*/) override
    {
        SourceLocation end = nameRange.getEnd();
        if (nameRange.getBegin().isMacroID())
            end = clang::Lexer::getLocForEndOfToken(
                expansion_.sources().getExpansionRange(nameRange.getBegin()).getEnd(), 0,
                expansion_.sources(), expansion_.language());
        expansion_.cutFromPlain(hash, end);
    }

    void FileChanged(SourceLocation /*at*/, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID previous) override
    {
        if (reason == ExitFile && previous.isValid())
            expansion_.pasteUpTo(previous, SIZE_MAX);
    }

    /// Once pasted, `#pragma once` would stand in the main file, where drivers warn about it.
    void PragmaDirective(SourceLocation at, clang::PragmaIntroducerKind kind) override
    {
        if (kind != clang::PIK_HashPragma)
            return;
        const auto next = [this](SourceLocation after) {
            return clang::Lexer::findNextToken(after, expansion_.sources(), expansion_.language());
        };
        const auto keyword = next(at);
        const auto name = keyword ? next(keyword->getLocation()) : keyword;
        if (name && name->is(clang::tok::raw_identifier) && name->getRawIdentifier() == "once")
            expansion_.cutFromPlain(at, name->getEndLoc());
    }

    void PragmaDiagnosticPush(SourceLocation at, llvm::StringRef /*space*/) override
    {
        expansion_.copyDirective("#pragma clang diagnostic push", at);
    }
    void PragmaDiagnosticPop(SourceLocation at, llvm::StringRef /*space*/) override
    {
        expansion_.copyDirective("#pragma clang diagnostic pop", at);
    }
    void PragmaDiagnostic(SourceLocation at, llvm::StringRef /*space*/,
                          clang::diag::Severity severity, llvm::StringRef warning) override
    {
        expansion_.copyDirective(
            fmt::format("#pragma clang diagnostic {} \"{}\"",
                        severity == clang::diag::Severity::Ignored ? "ignored" : "warning",
                        warning.str()),
            at);
    }

private:
    Expansion& expansion_;
};

std::string Expansion::usersDefines() const
{
    std::string text =
        request_.debug ? "#define __CLYDE__ 1\n" : "#define __CLYDE__ 1\n#define NDEBUG 1\n";
    for (const Binding& define : request_.defines) {
        const std::string name = define.name.substr(0, define.name.find('('));
        if (!isIdentifier(name))
            throw Refusal(fmt::format("`{}` cannot be the name of a define", excerpt(define.name)),
                          define.where);
        if (name == "NDEBUG" && !request_.debug)
            continue;
        text += fmt::format("#define {} {}\n\n", define.name, replaceAll(define.text, "\n", " "));
    }
    return text;
}

std::string Expansion::predefines()
{
    std::string text;
    for (const auto& [name, value] : request_.deviceMacros) {
        if (!value || findBinding(request_.defines, name) != nullptr)
            continue;
        text += fmt::format("#define {} ", name);
        deviceMacros_[static_cast<unsigned>(text.size())] = {
            name, static_cast<unsigned>(text.size() + value->size())};
        text += *value + "\n";
    }
    if (request_.debug)
        text += embedded::debugMacrosSource;
    else
        for (const char* name : {"assert", "assert_near", "PRINT"})
            text += fmt::format("#define {}(...) ((void)0)\n", name);
    for (const std::string& name : usersOwn_)
        text += fmt::format("#undef {}\n", name);
    return text + usersDefines();
}

void Expansion::onDiagnostic(DiagnosticLevel level, const std::string& message,
                             const clang::Diagnostic& diagnostic)
{
    const Location where = diagnostic.hasSourceManager()
                               ? locationOf(diagnostic.getSourceManager(), diagnostic.getLocation())
                               : Location();
    if (level == DiagnosticLevel::Note) {
        if (!dropsNotes_ && !where.file.empty() && !result_.findings.empty())
            result_.findings.back().related.push_back({where, message});
        return;
    }
    const unsigned id = diagnostic.getID();
    const auto nameInDiagnostic = [&] { return diagnostic.getArgIdentifier(0)->getName(); };
    dropsNotes_ = id == clang::diag::warn_pp_undef_identifier ||
                  (id == clang::diag::ext_pp_macro_redef && isOwnMacro(nameInDiagnostic()));
    if (id == clang::diag::warn_pp_undef_identifier)
        noteTest(nameInDiagnostic());
    if (dropsNotes_)
        return;

    Finding finding{FindingKind::Build, message, where,
                    level == DiagnosticLevel::Error ? Severity::Error : Severity::Warning};
    if (id == clang::diag::err_pp_file_not_found)
        finding.advice = fmt::format("Put it beside the file that includes it, or {}.",
                                     hints::includeFolder.inTerminal);
    if (id == clang::diag::err_pp_include_too_deep)
        finding.advice =
            "The limit is 200 levels. A file that includes itself needs `#pragma once`.";
    if (!texts_->refusal.empty()) {
        finding.message = std::exchange(texts_->refusal, {});
        finding.advice.clear();
    }
    result_.findings.push_back(std::move(finding));
}

void Expansion::setUp()
{
    const auto canonical = [](const std::string& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).string();
    };
    for (const auto& [path, text] : request_.unsavedText)
        texts_->unsaved[canonical(path)] = text;

    // The source's own folder is searched for <name> too, as `-I .` in a host program would.
    std::vector<std::string> arguments{"-cl-std=CL1.2", "-Wundef"};
    std::vector<std::string> folders = request_.includes;
    folders.push_back(
        tidyPath(std::filesystem::path(request_.source).parent_path().append(".").string()));
    folders.emplace_back(builtInFolder);
    for (const std::string& folder : folders)
        arguments.insert(arguments.end(), {"-I", folder});
    // No `options`: -w would silence the -Wundef that tells which names an #if reads.
    compiler_ = makeCompiler(arguments, {}, request_.addressBits,
                             [this](auto&&... all) { onDiagnostic(all...); });
    compiler_->createTarget();
    compiler_->createFileManager(makeSourceFileSystem(texts_).release());
    compiler_->createSourceManager(compiler_->getFileManager());
    auto file = compiler_->getFileManager().getOptionalFileRef(request_.source);
    if (!file) {
        os::readTextFile(request_.source);
        throw Refusal("Cannot read " + request_.source);
    }
    clang::SourceManager& manager = compiler_->getSourceManager();
    const std::string name = tidyPath(request_.source);
    texts_->embedded = EmbeddedSource::of(name, texts_->read.at(name));
    if (const auto& embedded = texts_->embedded) {
        manager.overrideFileContents(*file, llvm::MemoryBuffer::getMemBufferCopy(embedded->text()));
        result_.findings = embedded->warnings(request_.defines);
        result_.embedded = embedded;
    }
    manager.setMainFileID(manager.createFileID(*file, {}, clang::SrcMgr::C_User));

    compiler_->createPreprocessor(clang::TU_Complete);
    tokens_ = std::make_shared<TokenMap>(compiler_);
    clang::Preprocessor& preprocessor = compiler_->getPreprocessor();
    preprocessor.setPredefines(predefines());
    preprocessor.addPPCallbacks(std::make_unique<Observer>(*this));
    if (request_.onlyDiagnoses)
        preprocessor.addPPCallbacks(makeDirectiveIndexer(preprocessor, result_.index));
    preprocessor.AddPragmaHandler(new PragmaCopier("#pragma", *tokens_));
    preprocessor.AddPragmaHandler("clang", new PragmaCopier("#pragma clang", *tokens_));
    preprocessor.AddPragmaHandler("GCC", new PragmaCopier("#pragma GCC", *tokens_));
}

void Expansion::lexAll()
{
    clang::Preprocessor& preprocessor = compiler_->getPreprocessor();
    // Counts inside macro arguments too, where an expansion that explodes never reaches us.
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const clang::Token& token) {
        spend(token.isAnnotation() ? 1 : 1 + token.getLength() / 16, token.getLocation());
    });
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
        if (compiler_->getDiagnostics().hasFatalErrorOccurred() ||
            compiler_->getDiagnostics().getNumErrors() > 20)
            return;
        if (token.isAnnotation())
            continue;
        followsWord_ = token.getIdentifierInfo() != nullptr;
        braceDepth_ += static_cast<int>(token.is(clang::tok::l_brace)) -
                       static_cast<int>(token.is(clang::tok::r_brace));
        const SourceLocation spelled = sources().getSpellingLoc(token.getLocation());
        const unsigned offset = sources().getFileOffset(spelled);
        const auto after = deviceMacros_.upper_bound(offset);
        if (after == deviceMacros_.begin() || offset >= std::prev(after)->second.end ||
            !isPredefined(spelled))
            tokens_->addToken(preprocessor.getSpelling(token), token.getLocation());
        else if (offset == std::prev(after)->first)
            tokens_->addToken(std::prev(after)->second.name, token.getLocation());
    }
    pasteUpTo(sources().getMainFileID(), SIZE_MAX);
}

/// Those of the user's files that take no arguments, as they stand at the source's end.
Bindings constantMacrosOf(const clang::Preprocessor& preprocessor)
{
    Bindings macros;
    for (const auto& [name, state] : preprocessor.macros(false)) {
        const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
        if (macro == nullptr || !macro->isObjectLike() || macro->tokens_empty() ||
            locationOf(preprocessor.getSourceManager(), macro->getDefinitionLoc()).file.empty())
            continue;
        const auto spell = [&](const clang::Token& token) {
            return preprocessor.getSpelling(token);
        };
        macros.push_back({name->getName().str(), join(mapped(macro->tokens(), spell), " ")});
    }
    std::ranges::sort(macros, {}, &Binding::name);
    return macros;
}

Preprocessed Expansion::run()
{
    setUp();
    lexAll();
    std::string prelude = usersDefines();
    for (const std::string& name : usedOwn_)
        prelude += plainDefinitionOf(name, request_.debug);
    result_.plain.prepend(prelude);
    result_.text = tokens_->text();
    result_.map = tokens_;
    result_.macros = constantMacrosOf(compiler_->getPreprocessor());
    result_.macrosToAsk.assign(toAsk_.begin(), toAsk_.end());
    result_.sources = texts_->read;
    std::erase_if(result_.sources,
                  [](const auto& file) { return file.first.starts_with(builtInFolder); });
    if (std::ranges::find(request_.options, "-w") != request_.options.end())
        std::erase_if(result_.findings,
                      [](const Finding& f) { return f.severity == Severity::Warning; });
    return std::move(result_);
}

} // namespace

Preprocessed preprocess(const protocol::Analyse& request)
{
    Names usersOwn;
    Preprocessed result = Expansion(request, usersOwn).run();
    return usersOwn.empty() ? result : Expansion(request, usersOwn).run();
}

} // namespace clyde::frontend
