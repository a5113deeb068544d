#pragma once

#include "model/report.h"

namespace clyde {

/// The configurations of a launch that meet its constraints.
struct SearchSpace {
    /// Its lists are those of every candidate, and it has none yet.
    Tuning shape;
    /// The first is the launch as it stands.
    std::vector<Candidate> candidates;
    /// For each candidate, where it lies on each axis, from 0 to 1.
    std::vector<std::vector<double>> positions;
};

/// With a value for each varied define that it lacks.
Launch startOfSearch(Launch launch);

/// `plan` is that of the starting launch. Refuses a mistake in the settings.
SearchSpace searchSpaceOf(const Launch& launch, const Report& plan, unsigned seed);

} // namespace clyde
