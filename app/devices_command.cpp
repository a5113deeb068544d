#include "commands.h"
#include "ipc/system.h"
#include "json_report.h"
#include "model/text.h"
#include "session/session.h"
#include "text_report.h"

#include <algorithm>
#include <fmt/core.h>
#include <functional>

namespace clyde {
namespace {

constexpr std::size_t titleWidth = 18;
constexpr std::size_t narrowestColumn = 28;

std::vector<std::string> wrapped(const std::string& text, std::size_t width)
{
    std::vector<std::string> lines(1);
    for (std::string word : split(text, ' ')) {
        if (!lines.back().empty() && lines.back().size() + 1 + word.size() > width)
            lines.emplace_back();
        for (; word.size() > width; word.erase(0, width))
            lines.insert(lines.end() - 1, word.substr(0, width));
        lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
    return lines;
}

void printRow(const std::string& title, std::span<const Device> devices, std::size_t width,
              const std::function<std::string(const Device&)>& textOf)
{
    std::vector<std::vector<std::string>> cells;
    std::size_t height = 0;
    for (const Device& device : devices)
        height = std::max(height, cells.emplace_back(wrapped(textOf(device), width - 2)).size());
    for (std::size_t y = 0; y < height; ++y) {
        std::string line = fmt::format("{:<{}}", y == 0 ? title : "", titleWidth);
        for (const auto& cell : cells)
            line += fmt::format("{:<{}}", y < cell.size() ? cell[y] : "", width);
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

/// Side by side, as many as fit the terminal.
void printDevices(const DeviceList& list, const std::string& defaultId)
{
    const std::size_t room =
        std::max<std::size_t>(ipc::terminalWidth().value_or(100), titleWidth + narrowestColumn) -
        titleWidth;
    const std::size_t columns = std::min(room / narrowestColumn, list.devices.size());
    for (std::size_t first = 0; first < list.devices.size(); first += columns) {
        const auto devices =
            std::span(list.devices).subspan(first, std::min(columns, list.devices.size() - first));
        fmt::print("{}", first > 0 ? "\n" : "");
        printRow("Device", devices, room / columns, [&](const Device& device) {
            return device.id() + (device.id() == defaultId ? " (default)" : "");
        });
        printRow("Platform", devices, room / columns,
                 [](const Device& device) { return device.platform; });
        for (std::size_t i = 0; i < devices[0].properties.size(); ++i)
            if (devices[0].properties[i].name != "CL_DEVICE_EXTENSIONS")
                printRow(devices[0].properties[i].title, devices, room / columns,
                         [&](const Device& device) { return device.properties[i].text; });
    }
}

} // namespace

int execute(const DevicesCommand& command, Output output)
{
    const DeviceList list = Session().devices();
    Report outcome{.findings = list.problems};
    const auto isReal = [](const Device& device) { return !device.isSimulator; };
    if (command.pick.empty() ? std::ranges::any_of(list.devices, isReal) : !list.devices.empty())
        outcome.device = chooseDevice(list, command.pick);

    if (output == Output::Json) {
        fmt::print("{}\n", devicesJson(list, outcome));
    } else {
        if (command.pick.empty())
            printDevices(list, outcome.device ? outcome.device->id() : "");
        else if (outcome.device)
            fmt::print("{} {}\n", outcome.device->platformIndex, outcome.device->index);
        printFindings(outcome);
    }
    return static_cast<int>(outcome.status());
}

} // namespace clyde
