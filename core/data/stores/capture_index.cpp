#include "data/stores/capture_index.h"

#include "model/finding.h"
#include "os/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

constexpr int captureFormat = 1;

} // namespace

std::string captureIndexPath(const std::string& folder)
{
    return folder + "/capture.json";
}

void writeCaptureIndex(const Capture& capture, const std::string& folder)
{
    using Ordered = nlohmann::ordered_json;
    Ordered json{{"format", captureFormat},
                 {"command", capture.command},
                 {"exit_status", capture.exitStatus},
                 {"ending", capture.ending},
                 {"launch_counts", capture.launchCounts},
                 {"remarks", capture.remarks},
                 {"launches", Ordered::array()}};
    for (const CapturedLaunch& launch : capture.launches)
        json["launches"].push_back({{"kernel", launch.kernel},
                                    {"number", launch.number},
                                    {"device", launch.device},
                                    {"file", launch.file},
                                    {"remark", launch.remark}});
    os::writeFile(captureIndexPath(folder),
                  json.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n");
}

Capture readCaptureIndex(const std::string& folder)
{
    const std::string path = captureIndexPath(folder);
    try {
        const auto json = nlohmann::json::parse(os::readTextFile(path).utf8);
        if (json.at("format") > captureFormat)
            throw Refusal(fmt::format("{} was written by a later Clyde: upgrade to open it", path));
        Capture capture{json.at("command"),
                        json.at("exit_status"),
                        json.at("ending"),
                        json.at("launch_counts"),
                        {},
                        json.at("remarks")};
        for (const auto& launch : json.at("launches"))
            capture.launches.push_back({launch.at("kernel"), launch.at("number"),
                                        launch.at("device"), launch.at("file"),
                                        launch.at("remark")});
        return capture;
    } catch (const nlohmann::json::exception& error) {
        throw Refusal(
            fmt::format("{} is damaged ({}). The launch files beside it open by themselves", path,
                        error.what()));
    }
}

} // namespace clyde
