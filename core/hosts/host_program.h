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
    /// In that folder too, with the argument's value in each frame; empty if it has only one.
    std::string valuesFile(const PlannedStep& step, std::size_t argument) const;
};

/// A literal that C++ and Python read alike.
std::string stringLiteral(std::string_view text);

/// "1024, 768".
std::string sizeList(const Size3& size, unsigned dimensions);

/// By four more spaces, after each line break.
std::string indented(const std::string& code);

std::string uppercase(std::string_view text);

/// Each gives the texts of its files, by name.
std::map<std::string, std::string> cppProject(const HostProgram& program);
std::map<std::string, std::string> pythonScript(const HostProgram& program);

/// The end of the name of its `CL_MEM_` flag.
inline std::string_view accessFlagOf(const PlannedBuffer& buffer)
{
    constexpr std::array names{"READ_WRITE", "READ_ONLY", "WRITE_ONLY"};
    return names.at(static_cast<std::size_t>(buffer.neededAccess()));
}

} // namespace clyde
