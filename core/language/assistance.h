#pragma once

#include "model/source_index.h"
#include "source/code_text.h"

namespace clyde {

/// What an editor can tell about one file. The text may be newer than the index.
struct Assistance {
    struct Completion {
        /// Both are null for a keyword or a lane.
        const Declaration* declaration = nullptr;
        const Builtin* builtin = nullptr;
    };

    struct Signature {
        std::string text;
        /// Where the parameter stands in `text` that is being typed.
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    struct Description {
        /// Null for a name of OpenCL's.
        const Declaration* declaration = nullptr;
        std::string sentence;
        /// The declaration, or the first few of a built-in's.
        std::vector<std::string> forms;
        std::size_t otherForms = 0;
    };

    const SourceIndex& index;
    const Builtins& builtins;
    /// As the index spells it.
    std::string file;
    const CodeText& text;

    /// All names that may stand where the word at `offset` does.
    std::map<std::string, Completion> completionsAt(std::size_t offset) const;
    /// Of the call that `offset` is in, those that have enough parameters.
    std::vector<Signature> signaturesAt(std::size_t offset) const;
    Description descriptionAt(std::size_t offset) const;
    /// The header of an `#include`, or a name's declaration.
    std::optional<Location> definitionAt(std::size_t offset) const;
    /// Those in this file. An error in a header would be out of sight, so it comes back on the line
    /// that includes it.
    std::vector<Finding> ownFindings(const std::vector<Finding>& findings) const;

private:
    const Declaration* declarationOf(const CodeText::Word& word) const;
};

} // namespace clyde
