#pragma once

#include "hosts/check/program_check.h"
#include "os/descriptor.h"
#include "os/mpi_rank.h"

namespace clyde {

/// `mpirun clyde check -- PROGRAM` starts a Clyde for each rank. Those of one machine leave their
/// findings in one folder, and the last to end reports them all. None waits for another.
class RankReports {
public:
    /// Joins the job, if this process is a rank of one.
    RankReports();

    const std::string& rank() const { return rank_.rank; }

    /// Adds the other ranks' to `check`; or leaves `check` to a rank that still runs, and is false.
    bool merge(ProgramCheck& check);

private:
    os::MpiRank rank_ = os::mpiRank();
    std::string folder_;
    /// Held while this rank runs, and so also given up if it dies.
    os::Descriptor running_;
};

} // namespace clyde
