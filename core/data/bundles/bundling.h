#pragma once

#include "model/source_bundle.h"

#include <map>

namespace clyde {

/// Where a source's includes are found.
struct IncludeSearch {
    /// Texts by the name that they are included under; they come before all folders.
    std::map<std::string, std::string> given;
    std::vector<std::string> folders;
    /// A name in here may be what `#include MACRO` means.
    std::string options;
};

/// Adds `file` and its includes, and returns its name in the bundle. It follows every branch of
/// an `#if`, since another device may take another. An include that moves is renamed in its line.
std::string addToBundle(SourceBundle& bundle, BundledFile file, const IncludeSearch& search);

void writeBundle(const SourceBundle& bundle, const std::string& folder);

} // namespace clyde
