#pragma once

#include "model/finding.h"

#include <string>
#include <vector>

namespace clyde::frontend {

/// A position in the preprocessed text, in bytes.
using Offset = unsigned;

/// Leads from the preprocessed text back to the user's files.
class SourceMap {
public:
    virtual ~SourceMap() = default;

    /// A token from the body of a macro is placed where the macro is used.
    virtual Location locate(Offset offset) const = 0;
    /// The same, but such a token is placed in that body.
    virtual Location locateSpelling(Offset offset) const { return locate(offset); }
    /// The definitions of the user's macros that the token came through, outermost first.
    virtual std::vector<Note> macrosAt(Offset offset) const = 0;
    virtual bool isFromMacro(Offset offset) const = 0;
    /// The user's own text for these tokens where there is such, else the preprocessed text.
    virtual std::string spelling(Offset begin, Offset end) const = 0;
};

} // namespace clyde::frontend
