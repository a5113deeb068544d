#pragma once

#include "tasks/session.h"

namespace clyde {

struct DeviceDiagnosis {
    std::string id;
    std::string name;
    bool runsKernels = false;
    bool tellsTimes = false;
    /// Those that ran on a test kernel, and missed none of its faults.
    Checks checks;
};

struct DriverDiagnosis {
    std::string file;
    bool loads = false;
    std::vector<DeviceDiagnosis> devices;
    std::vector<Finding> problems;
};

struct Diagnosis {
    std::vector<DriverDiagnosis> drivers;
    /// Those of no single driver.
    std::vector<Finding> problems;

    /// An error if no device runs a kernel, and findings if some driver is broken.
    Status status() const;
    /// For the terminal and the window.
    std::string text() const;
};

/// Loads each registered driver, and tries a kernel and every check on each of its devices.
Diagnosis diagnoseDrivers(Session& session);

} // namespace clyde
