#pragma once

#include <string>
#include <vector>

namespace clyde {

struct BundledFile {
    /// In the bundle's folder.
    std::string name;
    /// The file that it is a copy of, if any.
    std::string origin;
    std::string text;
};

/// Sources with all that they may include, made to build from one folder on any machine.
using SourceBundle = std::vector<BundledFile>;

} // namespace clyde
