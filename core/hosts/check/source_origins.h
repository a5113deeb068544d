#pragma once

#include "model/report.h"

#include <filesystem>

namespace clyde {

/// A driver is given text, not a file. This looks for that text among the user's files.
class SourceOrigins {
public:
    SourceOrigins(std::vector<std::string> command, std::vector<std::string> roots)
        : command_(std::move(command)), roots_(std::move(roots))
    {
    }

    /// For copies whose original is certain.
    void addKnown(const std::map<std::string, std::string>& originals)
    {
        known_.insert(originals.begin(), originals.end());
    }

    /// Moves places to the kernel file that the program read, whose text joins `sources`. If the
    /// kernel is a string in the host's code, a note points there.
    void relocate(Finding& finding, std::map<std::string, std::string>& sources);
    bool relocate(Location& where, std::map<std::string, std::string>& sources);

private:
    void lookNearProgram();
    void lookNear(const HostFrame& frame);
    void lookIn(const std::filesystem::path& folder, int depth, unsigned mostEntries);
    void read(const std::filesystem::path& file);
    std::optional<Location> pastedFrom(const Location& where, const std::string& source) const;

    std::vector<std::string> command_;
    std::vector<std::string> roots_;
    std::map<std::string, std::string> known_;
    std::set<std::filesystem::path> seen_;
    std::map<std::string, std::string> usersFiles_;
};

/// The note that `relocate` adds after all others.
constexpr std::string_view inHostCodeNote = "that line is here in the program";

} // namespace clyde
