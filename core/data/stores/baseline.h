#pragma once

#include <string>
#include <vector>

namespace clyde {

/// A finding that is known, and does not fail a run. Only the fingerprint counts: the rest is for
/// whoever reads the file.
struct BaselineEntry {
    std::string fingerprint;
    std::string kind;
    std::string function;
    std::string line;

    auto operator<=>(const BaselineEntry&) const = default;
};

std::vector<BaselineEntry> readBaseline(const std::string& path);
/// Sorted, so that the file changes only when the findings do.
void writeBaseline(std::vector<BaselineEntry> entries, const std::string& path);

} // namespace clyde
