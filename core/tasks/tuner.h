#pragma once

#include "tasks/session.h"

namespace clyde {

struct TuneOptions {
    /// Tries everything, however long that takes.
    bool isExhaustive = false;
    /// Forgets what an unfinished search of the same launch has measured.
    bool startsAfresh = false;
    unsigned seed = 0;
};

/// Searches the local sizes and the launch's varied defines. A stopped search has its results too.
Report tuneLaunch(Session& session, Launch launch, const RunOptions& options,
                  const TuneOptions& tuneOptions = {});

std::string tuningCsv(const Tuning& tuning);

} // namespace clyde
