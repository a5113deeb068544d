#pragma once

#include "model/launch.h"

#include <string>
#include <vector>

namespace clyde {

constexpr int launchFormat = 1;

struct LoadedLaunch {
    /// Paths in it are made relative to the working directory.
    Launch launch;
    /// Keys that this version does not know, and keeps.
    std::vector<Finding> warnings;
};

/// Refuses a mistake, with its line. Reads no other file.
LoadedLaunch readLaunchFile(const std::string& path);

/// As if `text` had been read from `path`.
LoadedLaunch parseLaunch(const std::string& text, const std::string& path);

/// The launch as a file at `path` would hold it, with paths relative to that file.
std::string launchFileText(const Launch& launch, const std::string& path);

/// Atomic.
void writeLaunchFile(const Launch& launch, const std::string& path);

bool isLaunchFileName(const std::string& path);
/// A project's folder also holds the TOML files of other tools. One of ours is known by its keys,
/// read loosely, so that a launch file with a mistake in it fails instead of being passed over.
bool looksLikeLaunchFile(const std::string& path);

} // namespace clyde
