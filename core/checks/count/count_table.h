#pragma once

#include "log/layout.h"
#include "model/counts.h"

namespace clyde {

/// How often a region ran, and in how many work-items.
CLYDE_LAYOUT(Tally, Runs, Items);

/// What the host must know of one program with the counting pass in it.
///
/// Its results are 64-bit words. In each of `stripes` copies, each region has a `Tally`. Then each
/// watched access has the first address of `samples` work-items, and then each branch a flag.
/// counts.cl writes them.
struct CountTable {
    static constexpr std::uint32_t stripes = 32;
    static constexpr std::uint32_t samples = 64;
    /// Of more work-groups, evenly spaced ones are watched for branches that part them.
    static constexpr std::uint32_t watchedGroups = 1U << 16U;

    /// Code that runs as a whole or not at all, with what each of its lines does in one run of it.
    std::vector<std::map<Location, Work>> regions;
    /// With no stride yet.
    std::vector<StridedAccess> accesses;
    std::vector<Location> branches;

    std::uint64_t firstAddress() const { return Tally::Size * stripes * regions.size(); }
    std::uint64_t firstFlag() const { return firstAddress() + samples * accesses.size(); }
};

} // namespace clyde
