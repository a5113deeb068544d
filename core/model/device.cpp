#include "model/device.h"

#include "model/remote.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

bool matches(const Device& device, const std::string& wanted)
{
    if (wanted.empty())
        return !device.driver.isSimulator;
    if (wanted == "gpu" || wanted == "cpu")
        return device.type == wanted && !device.driver.isSimulator;
    if (wanted.find_first_not_of("0123456789:") == std::string::npos &&
        (contains(wanted, ":") || wanted.size() < 3))
        return wanted == fmt::format("{}:{}", device.platformIndex, device.index) ||
               wanted == std::to_string(device.platformIndex);
    return wanted == device.driver.nickname || contains(lowercase(device.name), wanted) ||
           contains(lowercase(device.platform), wanted);
}

} // namespace

std::string Device::id() const
{
    return fmt::format("{}{}{}:{}", host, host.empty() ? "" : "/", platformIndex, index);
}

KernelLimits Device::limits(std::string_view options) const
{
    const bool wantsUnevenGroups =
        (contains(options, "-cl-std=CL2") || contains(options, "-cl-std=CL3")) &&
        !contains(options, "-cl-uniform-work-group-size");
    return {.deviceGroupSize = maxGroupSize,
            .deviceItemSizes = maxItemSizes,
            .addressBits = addressBits,
            .allowsUnevenGroups = hasUnevenGroups && wantsUnevenGroups,
            .allowsEmptyRange = version >= 210};
}

unsigned openClVersionIn(std::string_view text)
{
    return text.size() < 10 ? 0
                            : static_cast<unsigned>((text[7] - '0') * 100 + (text[9] - '0') * 10);
}

const Device& chooseDevice(const DeviceList& list, std::string_view wanted)
{
    if (list.devices.empty())
        throw Refusal(list.problems.at(list.problems.size() - 1));

    const std::optional<RemoteAddress> remote = parseRemote(wanted);
    const std::string key = lowercase(remote ? remote->device : trim(wanted));
    const auto rank = [](const Device& d) { return std::pair(d.type == "gpu", d.globalMemory); };
    const Device* best = nullptr;
    std::vector<std::string> known;
    for (const Device& device : list.devices) {
        known.push_back(fmt::format("{} ({})", device.id(), device.name));
        if (device.host == (remote ? remote->url() : "") && matches(device, key) &&
            (best == nullptr || rank(device) > rank(*best)))
            best = &device;
    }
    if (best != nullptr)
        return *best;
    const std::string cause = key.empty() ? "A simulator is never the default device"
                                          : fmt::format("No device matches `{}`", wanted);
    throw Refusal(fmt::format("{}. Choose {}.", cause, listInWords(known, "or")));
}

} // namespace clyde
