#include "data/stores/profile_history.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <algorithm>
#include <chrono>
#include <dtl/dtl.hpp>
#include <filesystem>
#include <fmt/core.h>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

namespace clyde {
namespace {

namespace fs = std::filesystem;

constexpr int profileFormat = 1;
const char* const launchInRoot = "/launch.toml";

std::string absolutePath(const std::string& path)
{
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(path, error), error);
}

std::string unifiedDifference(const std::string& name, const std::string& older,
                              const std::string& newer)
{
    if (older == newer)
        return {};
    dtl::Diff<std::string> difference(split(older, '\n'), split(newer, '\n'));
    difference.compose();
    difference.composeUnifiedHunks();
    std::ostringstream text;
    difference.printUnifiedFormat(text);
    return fmt::format("--- {0}\n+++ {0}\n{1}", name, text.str());
}

} // namespace

Launch KeptProfile::launch() const
{
    return parseLaunch(launchText, launchInRoot).launch;
}

KeptProfile keptProfileOf(const Launch& launch, const Report& report)
{
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::ostringstream time;
    time << std::put_time(gmtime_r(&now, &parts), "%FT%TZ");
    KeptProfile kept{.time = time.str(),
                     .device = report.device->name,
                     .times = report.answers.profile->times,
                     .launchText = launchFileText(launch, launchInRoot)};
    for (const auto& [path, text] : report.program.sources)
        kept.sources[absolutePath(path)] = text;
    return kept;
}

void writeProfile(const KeptProfile& profile, const std::string& file)
{
    const nlohmann::ordered_json json{{"format", profileFormat},
                                      {"time", profile.time},
                                      {"device", {{"name", profile.device}}},
                                      {"profile", {{"samples_ms", profile.times.samples()}}},
                                      {"launch", profile.launchText},
                                      {"sources", profile.sources}};
    os::writeFile(file, json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

KeptProfile readProfile(const std::string& file)
{
    const std::string text = os::readTextFile(file).utf8;
    try {
        const nlohmann::json json = nlohmann::json::parse(text);
        if (json.at("format").get<int>() > profileFormat)
            throw Refusal(
                fmt::format("{} is a profile from a later Clyde. Update Clyde to read it", file));
        KeptProfile kept{.file = file,
                         .time = json.value("time", ""),
                         .device = json.at("device").at("name"),
                         .launchText = json.value("launch", "")};
        kept.sources = json.value("sources", kept.sources);
        const nlohmann::json& samples = json.at("profile").at("samples_ms");
        // There must be one.
        kept.times.add(samples.at(0));
        for (std::size_t i = 1; i < samples.size(); ++i)
            kept.times.add(samples[i]);
        return kept;
    } catch (const nlohmann::json::exception&) {
        throw Refusal(fmt::format(
            "{} is not a profile. `clyde profile --save-profile FILE` writes one", file));
    }
}

std::string differenceText(const KeptProfile& older, const KeptProfile& newer)
{
    std::map<std::string, std::array<std::string, 2>> files;
    for (const auto& [path, text] : older.sources)
        files[path][0] = text;
    for (const auto& [path, text] : newer.sources)
        files[path][1] = text;
    std::string text;
    for (const auto& [path, versions] : files)
        text += unifiedDifference(fs::path(path).filename(), versions[0], versions[1]);
    return text + unifiedDifference("the launch", older.launchText, newer.launchText);
}

ProfileHistory::ProfileHistory(const std::string& source)
    : folder_(os::userDataFolder("profiles/" + fingerprint(absolutePath(source))))
{
}

std::string ProfileHistory::add(const KeptProfile& profile) const
{
    std::error_code error;
    fs::create_directories(folder_, error);
    std::string file = fmt::format("{}/{:020}.json", folder_,
                                   std::chrono::system_clock::now().time_since_epoch().count());
    writeProfile(profile, file);
    return file;
}

std::vector<KeptProfile> ProfileHistory::all() const
{
    std::vector<KeptProfile> profiles;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        try {
            if (entry.path().extension() == ".json")
                profiles.push_back(readProfile(entry.path()));
        } catch (const Refusal&) {
            continue;
        }
    }
    std::ranges::sort(profiles, std::greater(), &KeptProfile::file);
    return profiles;
}

void ProfileHistory::pin(const std::string& file) const
{
    os::writeFile(folder_ + "/baseline", fs::path(file).filename().string());
}

std::optional<KeptProfile> ProfileHistory::baseline() const
{
    try {
        return readProfile(folder_ + "/" + os::readTextFile(folder_ + "/baseline").utf8);
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

} // namespace clyde
