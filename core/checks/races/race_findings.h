#pragma once

#include "checks/races/shadow.h"
#include "log/failure_log.h"
#include "model/report.h"

// Puts what the race check's two runs record into words.

namespace clyde {

/// Two places that race. The first is a plain write if either is, and else an atomic one.
struct RacePair {
    struct Witness {
        unsigned object = 0;
        std::uint64_t byte = 0;
        std::array<Sample, 2> items;
        /// The call path is known of the side that noticed.
        std::size_t noticingSide = 0;
        std::uint64_t path = 0;
        bool crossesGroups = false;
        bool differs = false;
        /// Of both, unless they are of two groups.
        std::uint64_t interval = 0;
    };

    std::array<unsigned, 2> slots{};
    std::uint64_t count = 0;
    bool crossesGroups = false;
    /// False if both always store the same value.
    bool differs = false;
    /// The most telling first. Never empty.
    std::vector<Witness> witnesses;
};

/// Empty if the program has no race check, or no access that needs one.
ShadowTable shadowOf(const SiteTable& table);

/// Adds the pairs of one window to `pairs`. Nothing in `results` is trusted.
void readRacePairs(const ShadowTable& shadow, std::span<const std::uint64_t> results,
                   const NDRange& range, std::vector<RacePair>& pairs);

Finding raceFinding(const RacePair& pair, const SiteTable& table, const ShadowTable& shadow,
                    const ShadowedKernel& kernel, const NDRange& range);
/// For a race that synchronisation by hand may rule out.
Note uncheckedRace(const Finding& race, const Note& order);

/// The check's other sites are about copies, and are findings as they stand.
inline bool isShadowSite(const Site& site)
{
    return site.pass == Pass::Races && site.text.empty();
}

// Of the first run's shadow sites, whose values are an object, the byte in it, and the barriers
// passed.
unsigned objectOf(const SiteFailures& failures);
bool isCertainRace(const SiteFailures& failures, const ShadowTable& shadow);

/// Makes one finding of all the races of one place, and drops the unset reads that a race may
/// explain. It comes after silencing, so that a silenced race hides nothing else.
void mergeRaces(std::vector<Finding>& findings);

} // namespace clyde
