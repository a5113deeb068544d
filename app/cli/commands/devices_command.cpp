#include "cli/commands/commands.h"
#include "cli/reports/json_report.h"
#include "cli/reports/text_report.h"
#include "model/device_table.h"
#include "model/remote.h"
#include "model/text.h"
#include "os/system.h"
#include "tasks/session.h"

#include <algorithm>
#include <fmt/core.h>
#include <functional>

namespace clyde {
namespace {

void printDevices(const DeviceList& list, DeviceDetail detail, const std::string& defaultId)
{
    DeviceTable table = tabulate(list.devices, detail);
    for (std::string& heading : table.headings)
        heading += heading == defaultId ? " (default)" : "";
    const auto columns = static_cast<unsigned>(
        toDouble(parseNumber(os::environmentVariable("COLUMNS")).value_or(100.0)));
    fmt::print("{}", plainText(table, os::terminalWidth().value_or(columns)));
}

} // namespace

int execute(const DoctorCommand& /*command*/, Output output)
{
    Session session;
    const Diagnosis diagnosis = diagnoseDrivers(session);
    fmt::print("{}", output == Output::Json ? doctorJson(diagnosis) + "\n" : diagnosis.text());
    return static_cast<int>(diagnosis.status());
}

int execute(const DevicesCommand& command, Output output)
{
    const std::optional<RemoteAddress> remote = parseRemote(command.host);
    if (!remote && !command.host.empty())
        throw Refusal(fmt::format("`{}` is no host: write ssh://[user@]host[:port]", command.host));
    const DeviceList list =
        command.showsAll ? Session().devicesInFull(command.host) : Session().devices(command.host);
    Report outcome{.findings = list.problems};
    const auto isReal = [](const Device& device) { return !device.driver.isSimulator; };
    if (command.pick.empty() ? std::ranges::any_of(list.devices, isReal) : !list.devices.empty())
        outcome.device = chooseDevice(list, (remote ? remote->url() + "/" : "") + command.pick);

    if (output == Output::Json) {
        fmt::print("{}\n", devicesJson(list, outcome));
    } else {
        if (command.pick.empty())
            printDevices(list, command.showsAll ? DeviceDetail::All : DeviceDetail::Summary,
                         outcome.device ? outcome.device->id() : "");
        else if (outcome.device)
            fmt::print("{} {}\n", outcome.device->platformIndex, outcome.device->index);
        printFindings(outcome);
    }
    return static_cast<int>(outcome.status());
}

} // namespace clyde
