#pragma once

#include "model/finding.h"

namespace clyde {

/// One of the reports that Oclgrind writes to stderr.
struct OclgrindReport {
    /// Its first line.
    std::string title;
    /// The place in the text that it built; then that of the barrier that others reached instead.
    std::vector<Location> places;
    std::optional<Sample> item;
    std::optional<Size3> group;
    /// "Only 3 out of 4 work-items executed barrier".
    std::optional<std::pair<std::uint64_t, std::uint64_t>> reached;
    bool isAboutStore = false;
};

std::vector<OclgrindReport> parseOclgrindLog(std::string_view log);

/// With no place yet. Nothing for a report that is about Oclgrind, not about the kernel.
std::optional<Finding> findingFor(const OclgrindReport& report, unsigned dimensions);

} // namespace clyde
