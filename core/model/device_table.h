#pragma once

#include "model/device.h"

#include <span>

// Devices side by side, as the terminal and the window show them.

namespace clyde {

struct DeviceRow {
    std::string group;
    std::string title;
    /// "CL_DEVICE_NAME"; empty for an entry of a list.
    std::string name;
    /// One for each device.
    std::vector<std::string> cells;
    /// Each entry that any of the devices has in this list.
    std::vector<DeviceRow> entries;

    bool differs() const;
};

struct DeviceTable {
    std::vector<std::string> headings;
    std::vector<DeviceRow> rows;
};

enum class DeviceDetail { Summary, All };

DeviceTable tabulate(std::span<const Device> devices, DeviceDetail detail);

/// No line is wider than `width`, unless that is under 48; devices that do not fit go below.
std::string plainText(const DeviceTable& table, std::size_t width);
std::string markdownText(const DeviceTable& table);

} // namespace clyde
