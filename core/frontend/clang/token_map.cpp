#include "frontend/clang/token_map.h"

#include "frontend/clang/source_files.h"
#include "model/text.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

namespace clyde::frontend {

Location locationOf(const clang::SourceManager& sources, clang::SourceLocation location)
{
    if (location.isInvalid())
        return {};
    const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    const auto entry = sources.getFileEntryRefForID(file);
    if (!entry)
        return {};
    const Location where{tidyPath(entry->getName()), sources.getLineNumber(file, offset),
                         sources.getColumnNumber(file, offset)};
    const auto& embedded = textsOf(sources.getFileManager().getVirtualFileSystem()).embedded;
    return embedded ? embedded->inHost(where) : where;
}

TokenMap::TokenMap(std::shared_ptr<clang::CompilerInstance> compiler)
    : compiler_(std::move(compiler))
{
}

void TokenMap::addToken(std::string_view spelling, clang::SourceLocation location)
{
    if (!text_.empty() && text_.back() != '\n') {
        // Line breaks follow the tokens, not the source, so an edited comment needs no new build.
        const char last = text_.back();
        const bool endsStatement = last == ';' || last == '{' || last == '}';
        const bool isTight =
            last == '(' || last == '[' || contains("[]();,", spelling.substr(0, 1));
        if (endsStatement && !isInDirective_)
            text_ += '\n';
        else if (!isTight)
            text_ += ' ';
    }
    tokens_.push_back({static_cast<Offset>(text_.size()), location.getRawEncoding()});
    text_ += spelling;
}

void TokenMap::beginDirective(std::string_view name, clang::SourceLocation location)
{
    text_ += '\n';
    isInDirective_ = true;
    addToken(name, location);
}

void TokenMap::endDirective()
{
    text_ += '\n';
    isInDirective_ = false;
}

clang::SourceLocation TokenMap::clangLocation(Offset offset) const
{
    const auto after = std::partition_point(tokens_.begin(), tokens_.end(),
                                            [&](const Token& t) { return t.offset <= offset; });
    if (after == tokens_.begin())
        return {};
    return clang::SourceLocation::getFromRawEncoding(std::prev(after)->rawLocation);
}

Location TokenMap::locate(Offset offset) const
{
    return locationOf(compiler_->getSourceManager(), clangLocation(offset));
}

Location TokenMap::locateSpelling(Offset offset) const
{
    const clang::SourceManager& sources = compiler_->getSourceManager();
    const Location spelled = locationOf(sources, sources.getSpellingLoc(clangLocation(offset)));
    return spelled.line != 0 ? spelled : locate(offset);
}

std::vector<Note> TokenMap::macrosAt(Offset offset) const
{
    const clang::SourceManager& sources = compiler_->getSourceManager();
    std::vector<Note> notes;
    for (clang::SourceLocation at = clangLocation(offset); at.isMacroID();
         at = sources.getImmediateMacroCallerLoc(at)) {
        if (sources.isMacroArgExpansion(at))
            continue;
        const Location where = locationOf(sources, sources.getSpellingLoc(at));
        const auto name =
            clang::Lexer::getImmediateMacroName(at, sources, compiler_->getLangOpts());
        if (!where.file.empty())
            notes.insert(notes.begin(), {where, fmt::format("from the macro `{}`", name.str())});
    }
    return notes;
}

bool TokenMap::isFromMacro(Offset offset) const
{
    return clangLocation(offset).isMacroID();
}

std::string TokenMap::spelling(Offset begin, Offset end) const
{
    const auto range =
        clang::CharSourceRange::getTokenRange(clangLocation(begin), clangLocation(end - 1));
    const std::string_view written =
        clang::Lexer::getSourceText(range, compiler_->getSourceManager(), compiler_->getLangOpts());
    constexpr std::size_t longest = 120;
    return excerpt(written.empty() ? std::string_view(text_).substr(begin, end - begin) : written,
                   longest);
}

} // namespace clyde::frontend
