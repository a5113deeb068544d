#pragma once

#include "model/driver_traits.h"
#include "model/finding.h"
#include "model/ndrange.h"

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace clyde {

struct Property {
    /// "CL_DEVICE_GLOBAL_MEM_SIZE".
    std::string name;
    /// "Memory", and "Global memory".
    std::string group;
    std::string title;
    /// `std::monostate` when the driver refuses to tell.
    std::variant<std::monostate, bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
                 std::vector<std::string>>
        value;
    /// The value for people, and exact: "2 GiB (2,147,483,648 bytes)".
    std::string text;
    /// The entries of a long list, such as the extensions; `text` then counts them.
    std::vector<std::string> items;
    /// One of the few that tell devices apart at a glance.
    bool isSummary = false;
};

/// The expansion of each macro that a device was asked about; nothing if it has no such macro.
using DeviceMacros = std::map<std::string, std::optional<std::string>>;

struct Device {
    unsigned platformIndex = 0;
    unsigned index = 0;
    std::string name;
    std::string platform;
    /// "gpu", "cpu", "accelerator" or "custom".
    std::string type;
    DriverTraits driver;

    std::uint64_t globalMemory = 0;
    std::uint64_t largestAllocation = 0;
    std::uint64_t localMemory = 0;
    std::uint64_t constantMemory = 0;
    std::uint64_t maxGroupSize = 1;
    Size3 maxItemSizes{1, 1, 1};
    unsigned addressBits = 64;
    std::uint64_t parameterBytes = UINT64_MAX;
    bool hasImages = false;
    bool hasUnevenGroups = false;
    /// As in OpenCL C: 120 for OpenCL 1.2.
    unsigned version = 0;
    std::vector<std::string> extensions;
    std::vector<Property> properties;

    /// Set when another driver crashes, so that this one must be loaded alone.
    std::string driverFile;
    /// The platform's index among those that its worker loads.
    unsigned loadedPlatformIndex = 0;

    /// "ssh://host" for a device of another machine.
    std::string host;

    /// "P:D", after the host if it has one.
    std::string id() const;
    /// For a program that is built with these options.
    KernelLimits limits(std::string_view options = {}) const;
};

/// 120 for "OpenCL 1.2 ...", which is how `CL_DEVICE_VERSION` starts.
unsigned openClVersionIn(std::string_view text);

struct DeviceList {
    std::vector<Device> devices;
    /// Drivers that crashed, or that there is none and what to install.
    std::vector<Finding> problems;
    /// For each registered driver that does not load, its file and the system's reason.
    std::map<std::string, std::string> unloaded;
};

/// Takes `P:D`, `P`, `gpu`, `cpu`, part of a name, or nothing for the default; refuses the rest.
/// A remote device is chosen only if its host is named before that.
const Device& chooseDevice(const DeviceList& list, std::string_view wanted);

} // namespace clyde
