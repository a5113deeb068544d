#include "frontend/clang/directive_index.h"

#include "frontend/clang/source_files.h"
#include "frontend/clang/token_map.h"
#include "model/text.h"

#include <clang/Basic/Version.h>
#include <clang/Lex/Preprocessor.h>

namespace clyde::frontend {
namespace {

class DirectiveIndexer final : public clang::PPCallbacks {
public:
    DirectiveIndexer(const clang::Preprocessor& preprocessor, SourceIndex& index)
        : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), index_(index)
    {
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override
    {
        const clang::MacroInfo& macro = *directive->getMacroInfo();
        const std::string_view text =
            clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(
                                            macro.getDefinitionLoc(), macro.getDefinitionEndLoc()),
                                        sources_, preprocessor_.getLangOpts());
        const Location where = locationOf(sources_, name.getLocation());
        // What Clyde's own macros expand to would tell the user nothing.
        if (!where.file.empty() || !(contains(text, "__clyde") || contains(text, "__CLYDE")))
            index_.declarations.push_back(
                {Declaration::Kind::Macro, name.getIdentifierInfo()->getName().str(),
                 "#define " + excerpt(replaceAll(std::string(text), "\\\n", " "), 200), where});
    }

    void InclusionDirective(clang::SourceLocation hash, const clang::Token& /*keyword*/,
                            llvm::StringRef /*name*/, bool /*isAngled*/,
                            clang::CharSourceRange /*nameRange*/, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                            const clang::Module* /*imported*/,
#if CLANG_VERSION_MAJOR >= 19
                            bool /*isImported*/,
#endif

                            clang::SrcMgr::CharacteristicKind /*kind*/) override
    {
        const Location where = locationOf(sources_, hash);
        if (file && !file->getName().starts_with(builtInFolder))
            index_.files[where.file].includes[where.line] = tidyPath(file->getName());
    }

    /// Of a file that is included twice, the first reading is shown.
    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation end) override
    {
        const Location first = locationOf(sources_, range.getBegin());
        const unsigned last = locationOf(sources_, end).line;
        const clang::FileID reading = sources_.getFileID(range.getBegin());
        if (!first.file.empty() && last > first.line + 1 && firstReadings_[first.file] == reading)
            index_.files[first.file].skipped.push_back({first.line + 1, last - 1});
    }

    void FileChanged(clang::SourceLocation at, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind /*kind*/,
                     clang::FileID /*previous*/) override
    {
        if (reason == EnterFile)
            firstReadings_.try_emplace(locationOf(sources_, at).file, sources_.getFileID(at));
    }

private:
    const clang::Preprocessor& preprocessor_;
    const clang::SourceManager& sources_;
    SourceIndex& index_;
    std::map<std::string, clang::FileID> firstReadings_;
};

} // namespace

std::unique_ptr<clang::PPCallbacks> makeDirectiveIndexer(const clang::Preprocessor& preprocessor,
                                                         SourceIndex& index)
{
    return std::make_unique<DirectiveIndexer>(preprocessor, index);
}

} // namespace clyde::frontend
