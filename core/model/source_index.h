#pragma once

#include "model/finding.h"

#include <map>

// What an editor needs to know of a source: its names, and where they are declared and used.

namespace clyde {

struct Declaration {
    enum class Kind { Variable, Field, Function, Type, Constant, Macro };

    Kind kind = Kind::Variable;
    std::string name;
    /// "__global float *out", "#define TILE 16".
    std::string text;
    Location where;
    /// The last line of the function that holds it; 0 outside all functions.
    unsigned lastLine = 0;
    /// The struct or vector type that it is, points to or is an array of; and a field's own struct.
    std::string compound;
    /// Of a kernel's parameter, the kernel's name.
    std::string owner;
    bool isKernel = false;
    /// The first and last line of all of it, such as a function with its body.
    std::array<unsigned, 2> lines{};
};

/// Puts `text` in the place of what stands between two places of one file.
struct TextEdit {
    unsigned line = 0;
    unsigned column = 0;
    unsigned endLine = 0;
    unsigned endColumn = 0;
    std::string text;
};

/// One in the body of a macro stands there, once for each use of the macro.
struct Occurrence {
    unsigned line = 0;
    unsigned column = 0;
    unsigned declaration = 0;
};

struct FileIndex {
    std::vector<Occurrence> occurrences;
    /// The first and last line of each part that the preprocessor leaves out.
    std::vector<std::array<unsigned, 2>> skipped;
    /// The file that each `#include` line reads.
    std::map<unsigned, std::string> includes;
};

struct SourceIndex {
    std::vector<Declaration> declarations;
    std::map<std::string, FileIndex> files;

    /// What `name` stands for at `where`. The text may have changed since it was indexed, and then
    /// the nearest visible declaration of that name is taken.
    const Declaration* find(const Location& where, std::string_view name) const;
    /// Without fields.
    std::vector<const Declaration*> visibleAt(const Location& where) const;
    /// What is declared in `file` outside all functions and structs, in its order.
    std::vector<const Declaration*> outlineOf(const std::string& file) const;
    /// The fields or lanes that may follow `owner.`; all fields if that is null.
    std::vector<std::string> membersOf(const Declaration* owner) const;
};

struct Builtin {
    /// Empty for a type or a constant. Overloads for all vector widths are one, with `floatn`.
    std::vector<std::string> signatures;
    std::string description;
};

using Builtins = std::map<std::string, Builtin>;

} // namespace clyde
