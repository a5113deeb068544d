#pragma once

#include "language/inspector.h"
#include "language/project_files.h"

namespace clyde {

struct NameQuestion {
    Inspector::Question question;
    /// In its `shownFile`.
    unsigned line = 0;
    unsigned column = 0;
    /// Other kernels may include the same header, and launch files name kernels and parameters.
    std::vector<ListedFile> project;
};

struct NameUses {
    Declaration declaration;
    /// Each with its whole line. The files are canonical.
    std::map<Location, std::string> places;
};

/// Also in macros' bodies, and in code that the preprocessor leaves out. Refuses where there is no
/// name of the user's.
NameUses findUses(Inspector& inspector, const NameQuestion& asked);

struct Renaming {
    Declaration declaration;
    std::string name;
    std::map<std::string, std::vector<TextEdit>> edits;

    /// With the new name for that of a kernel, a parameter or a define.
    Launch applyTo(Launch launch) const;
};

/// Refuses a name, or a change, that would give the program another meaning.
Renaming rename(Inspector& inspector, const NameQuestion& asked, const std::string& name);

} // namespace clyde
