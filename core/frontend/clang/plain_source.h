#pragma once

#include "model/finding.h"

#include <string>
#include <vector>

namespace clyde::frontend {

/// The user's own text with each included file pasted in, because some drivers cannot take every
/// `-I` path. `#line` keeps `__LINE__` right; some drivers' logs ignore it, so there is a table
/// too.
class PlainSource {
public:
    /// `text` is empty, or whole lines.
    void prepend(const std::string& text);
    /// Adds bytes `begin` to `end` of a file, starting on a new line.
    void append(const std::string& file, std::string_view fileText, std::size_t begin,
                std::size_t end);

    const std::string& text() const { return text_; }
    /// For a physical line of `text()`.
    Location locate(unsigned line, unsigned column) const;

private:
    struct Run {
        unsigned firstLine;
        Location origin;
    };

    std::string text_;
    std::vector<Run> runs_;
    unsigned lines_ = 0;
};

/// What `assert`, `assert_near` or `PRINT` is where nothing is rewritten.
std::string plainDefinitionOf(const std::string& macro, bool isDebug);

} // namespace clyde::frontend
