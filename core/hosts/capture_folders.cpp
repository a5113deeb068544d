#include "hosts/capture_folders.h"

#include "os/system.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {

namespace fs = std::filesystem;

std::string newFolderInCache()
{
    constexpr std::size_t kept = 4;
    const std::string cache = os::userCacheFolder("checks");
    std::error_code error;
    std::vector<fs::path> old;
    for (const auto& entry : fs::directory_iterator(cache, error))
        if (fs::file_time_type::clock::now() - entry.last_write_time(error) >
            std::chrono::hours(fs::exists(entry.path() / "capture.json") ? 1 : 24 * 30))
            old.push_back(entry.path());
    std::ranges::sort(old, std::greater());
    for (std::size_t i = kept; i < old.size(); ++i)
        fs::remove_all(old[i], error);
    return fmt::format("{}/{:x}", cache,
                       std::chrono::system_clock::now().time_since_epoch().count());
}

OwnedFolder::~OwnedFolder()
{
    std::error_code error;
    if (!path.empty())
        fs::remove_all(path, error);
}

} // namespace clyde
