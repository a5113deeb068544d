#pragma once

#include "frontend/syntax/source_map.h"

#include <memory>

namespace clang {
class CompilerInstance;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace clyde::frontend {

/// Empty unless the location is in one of the user's files, or expands there.
Location locationOf(const clang::SourceManager& sources, clang::SourceLocation location);

/// The preprocessed text, and where each of its tokens came from. It keeps Clang's record of the
/// files and macro expansions, and asks that only about the few tokens that are reported.
class TokenMap final : public SourceMap {
public:
    explicit TokenMap(std::shared_ptr<clang::CompilerInstance> compiler);

    void addToken(std::string_view spelling, clang::SourceLocation location);
    /// A directive such as `#pragma`, to which `addToken` then adds until `endDirective`.
    void beginDirective(std::string_view name, clang::SourceLocation location);
    void endDirective();

    const std::string& text() const { return text_; }

    Location locate(Offset offset) const override;
    Location locateSpelling(Offset offset) const override;
    std::vector<Note> macrosAt(Offset offset) const override;
    bool isFromMacro(Offset offset) const override;
    std::string spelling(Offset begin, Offset end) const override;

private:
    struct Token {
        Offset offset;
        unsigned rawLocation;
    };

    clang::SourceLocation clangLocation(Offset offset) const;

    std::shared_ptr<clang::CompilerInstance> compiler_;
    std::string text_;
    std::vector<Token> tokens_;
    bool isInDirective_ = false;
};

} // namespace clyde::frontend
