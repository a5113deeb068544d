#include "os/mpi_rank.h"

#include "os/system.h"

#include <array>
#include <unistd.h>

namespace clyde::os {

MpiRank mpiRank()
{
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    if (const std::string rank = environmentVariable("PMIX_RANK"); !rank.empty())
        return {host.data() + (" " + environmentVariable("PMIX_NAMESPACE")), rank};
    // MPICH names no job, but one process on each machine starts all of its ranks there.
    if (const std::string rank = environmentVariable("PMI_RANK"); !rank.empty())
        return {host.data() + (" " + std::to_string(getppid())), rank};
    return {};
}

} // namespace clyde::os
