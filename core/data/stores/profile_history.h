#pragma once

#include "model/launch.h"
#include "model/report.h"

// Profiles that are kept: each is a JSON file, with the source and the launch that it was made of.

namespace clyde {

struct KeptProfile {
    std::string file;
    /// In UTC, as ISO 8601.
    std::string time;
    std::string device;
    Distribution times;
    /// By absolute path.
    std::map<std::string, std::string> sources;
    /// As a launch file in the root folder would hold it, so that its paths are good from anywhere.
    std::string launchText;

    Launch launch() const;
};

KeptProfile keptProfileOf(const Launch& launch, const Report& report);
void writeProfile(const KeptProfile& profile, const std::string& file);
/// Also takes the report of `clyde profile --json`. Refuses any other file.
KeptProfile readProfile(const std::string& file);

/// The lines of the sources and the launch that differ, as `diff -u` would show them.
std::string differenceText(const KeptProfile& older, const KeptProfile& newer);

/// The profiles of one kernel file, in the user's data folder.
class ProfileHistory {
public:
    explicit ProfileHistory(const std::string& source);

    /// Returns its file.
    std::string add(const KeptProfile& profile) const;
    /// The newest first, without those that cannot be read.
    std::vector<KeptProfile> all() const;
    void pin(const std::string& file) const;
    std::optional<KeptProfile> baseline() const;

private:
    std::string folder_;
};

} // namespace clyde
