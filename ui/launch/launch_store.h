#pragma once

#include "model/launch.h"

#include <QDateTime>

// Finds a kernel file's launches on the disk: the user's launch files, and the launches with no
// name, which the window keeps away from the user's folders.
namespace clyde::ui {

/// A launch file, or else the kernel of a launch with no name.
struct LaunchName {
    std::string file;
    std::string kernel;

    bool operator==(const LaunchName&) const = default;
};

struct LaunchSummary {
    std::string file;
    std::string source;
    std::vector<std::string> kernels;
};

LaunchSummary summaryOf(const Launch& launch, const std::string& file);
/// Nothing if it cannot be read as a launch.
std::optional<LaunchSummary> summariseLaunchFile(const std::string& file);
std::vector<LaunchSummary> launchFilesBeside(const std::string& source);

struct RememberedLaunches {
    /// By the kernel of their first step.
    std::map<std::string, Launch> launches;
    std::string newest;
    QDateTime time;
};

RememberedLaunches recallLaunches(const std::string& source);
/// Refuses if it cannot be written.
void rememberLaunch(const Launch& launch);
void forgetLaunch(const std::string& source, const std::string& kernel);

} // namespace clyde::ui
