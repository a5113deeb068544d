#pragma once

#include "model/capture.h"
#include "protocol/journal.h"
#include "tasks/session.h"

namespace clyde {

struct CaptureRequest {
    std::vector<std::string> command;
    std::string folder;
    CaptureFilter filter;
    /// Sends what the program prints to stderr, so that stdout is left to a report.
    bool keepsStdoutClear = false;
    /// Called once while the program runs.
    std::function<void()> meanwhile;
    /// If set, twins check the launches as they are made.
    std::optional<protocol::TwinSettings> twins;
    protocol::LayerSettings::Calls calls = protocol::LayerSettings::Calls::Passed;
    /// If set, it is given the folder that the layer will connect to, and what it returns is
    /// dropped when the program has ended.
    std::function<std::shared_ptr<void>(const std::string& folder)> serve;
};

/// Runs the program to its end, and fills the folder. Refuses only before the program starts, or
/// if the folder cannot be written.
Capture captureProgram(Session& session, const CaptureRequest& request);

/// Where binaries, twins and copies of programs' sources are kept from run to run.
std::string programCacheFolder();

/// The id of the device of this name; empty, for the default one, if there is none.
std::string deviceNamed(Session& session, const std::string& name);

} // namespace clyde
