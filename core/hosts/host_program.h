#pragma once

#include "plan/plan.h"

// What the two exported languages have in common.
namespace clyde {

struct HostProgram {
    const Plan& plan;
    /// In the folder `kernel`.
    std::string source;
    Bindings defines;
    std::string options;
    bool debug = true;

    /// In the folder `data`; empty for zeros.
    std::string dataFile(std::size_t buffer) const;
};

/// A literal that C++ and Python read alike.
std::string stringLiteral(std::string_view text);

/// "1024, 768".
std::string sizeList(const Size3& size, unsigned dimensions);

std::string uppercase(std::string_view text);

/// Each gives the texts of its files, by name.
std::map<std::string, std::string> cppProject(const HostProgram& program);
std::map<std::string, std::string> pythonScript(const HostProgram& program);

} // namespace clyde
