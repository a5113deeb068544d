#pragma once

#include "tasks/session.h"

namespace clyde {

struct ExportRequest {
    enum class Target { Cpp, PyOpenCl };
    Target target = Target::Cpp;
    std::string folder;
    /// Otherwise a file that is there and differs is kept, and nothing is written.
    bool overwrites = false;
};

/// Writes a program that does the launch's steps without Clyde, with its sources and data.
Report exportLaunch(Session& session, Launch launch, const ExportRequest& request);

} // namespace clyde
