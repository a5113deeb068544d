#pragma once

#include <string>

namespace clyde::os {

/// What `mpirun` or `srun` has told this process. Both are empty if neither started it.
struct MpiRank {
    std::string job;
    std::string rank;
};

MpiRank mpiRank();

} // namespace clyde::os
