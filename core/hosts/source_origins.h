#pragma once

#include "model/report.h"

namespace clyde {

/// A driver is given text, not a file. This looks for that text among the user's files.
class SourceOrigins {
public:
    /// `known` has the original of each copy for which that is certain.
    SourceOrigins(std::vector<std::string> command, std::map<std::string, std::string> known)
        : command_(std::move(command)), known_(std::move(known))
    {
    }

    /// Moves places to the kernel file that the program read. If the kernel is a string in the
    /// host's code, a note points there.
    void relocate(Report& report);

private:
    const std::map<std::string, std::string>& usersFiles();
    bool relocate(Location& where, const Report& report);

    std::vector<std::string> command_;
    std::map<std::string, std::string> known_;
    std::optional<std::map<std::string, std::string>> usersFiles_;
};

} // namespace clyde
