#include "language/project_files.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// By name, without the hidden ones.
std::vector<fs::directory_entry> entriesOf(const std::string& folder)
{
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); at != fs::directory_iterator();
         at.increment(error))
        if (!at->path().filename().string().starts_with('.'))
            entries.push_back(*at);
    std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) {
        return lowercase(entry.path().native());
    });
    return entries;
}

} // namespace

std::optional<FileKind> kindOfFile(const std::string& path)
{
    const std::string ending = lowercase(fs::path(path).extension().native());
    if (ending == ".cl" || ending == ".ocl")
        return FileKind::Kernel;
    if (ending == ".h" || ending == ".clh" || ending == ".hcl" || ending == ".inc")
        return FileKind::Header;
    return isLaunchFileName(path) ? std::optional(FileKind::Launch) : std::nullopt;
}

std::string canonicalPath(const std::string& path)
{
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : canonical.string();
}

ProjectFiles listProject(const std::string& folder, bool goesDown)
{
    constexpr std::size_t mostFolders = 2000;
    ProjectFiles listing{.folders = {folder}};
    std::error_code error;
    for (std::size_t next = 0; next < listing.folders.size(); ++next) {
        for (const fs::directory_entry& entry : entriesOf(listing.folders[next])) {
            const std::string& path = entry.path().native();
            const std::optional<FileKind> kind = kindOfFile(path);
            // A link to a folder may lead in a circle.
            if (goesDown && entry.is_directory(error) && !entry.is_symlink(error)) {
                if (listing.folders.size() < mostFolders)
                    listing.folders.push_back(path);
                else
                    listing.isWhole = false;
            } else if (kind && entry.is_regular_file(error) &&
                       (kind != FileKind::Launch || looksLikeLaunchFile(path))) {
                if (listing.files.size() < ProjectFiles::mostFiles)
                    listing.files.push_back(
                        {canonicalPath(path), entry.path().lexically_relative(folder), *kind});
                else
                    listing.isWhole = false;
            }
        }
    }
    return listing;
}

std::string currentTextOf(const std::string& path, const UnsavedText& unsaved)
{
    return unsaved.contains(path) ? unsaved.at(path) : os::readTextFile(path).utf8;
}

std::vector<FiledLaunch> launchesAmong(const std::vector<ListedFile>& files,
                                       const UnsavedText& unsaved)
{
    std::vector<FiledLaunch> launches;
    for (const ListedFile& file : files) {
        if (file.kind != FileKind::Launch)
            continue;
        try {
            Launch launch = parseLaunch(currentTextOf(file.path, unsaved), file.path).launch;
            launch.source = canonicalPath(launch.source);
            launches.push_back({file.path, std::move(launch)});
        } catch (const Refusal&) {
            continue;
        }
    }
    std::ranges::stable_partition(launches, [](const FiledLaunch& filed) {
        return fs::path(filed.launch.source).replace_extension(".toml") == filed.file;
    });
    return launches;
}

} // namespace clyde
