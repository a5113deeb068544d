#pragma once

#include "protocol/journal.h"
#include "tasks/session.h"

namespace clyde {

struct CapturedProgram {
    /// What to build, with no steps.
    Launch launch;
    std::vector<Signature> kernels;
    /// Clang's first error, if it has one.
    std::string error;
    /// For each copy of a header, the file that the program read.
    std::map<std::string, std::string> origins;
};

/// Writes its sources into `folder`, and reads them. Units that were linked become one source.
CapturedProgram writeProgram(protocol::RecordedProgram recorded, const std::string& folder,
                             const std::function<Report(const Launch&)>& analyse);

} // namespace clyde
