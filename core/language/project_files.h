#pragma once

#include "model/launch.h"

namespace clyde {

enum class FileKind { Kernel, Header, Launch };

/// By its ending; nothing for a file of any other kind.
std::optional<FileKind> kindOfFile(const std::string& path);

/// One name for one file, whichever way it was reached.
std::string canonicalPath(const std::string& path);

struct ListedFile {
    /// Canonical.
    std::string path;
    /// From the project's folder.
    std::string name;
    FileKind kind = FileKind::Kernel;

    bool operator==(const ListedFile&) const = default;
};

struct ProjectFiles {
    static constexpr std::size_t mostFiles = 5000;

    std::vector<ListedFile> files;
    std::vector<std::string> folders;
    bool isWhole = true;
};

/// Nearer files first, so that the limit costs the deepest ones.
ProjectFiles listProject(const std::string& folder, bool goesDown);

using UnsavedText = std::map<std::string, std::string>;

/// The editor's, or else the file's. Refuses a file that cannot be read.
std::string currentTextOf(const std::string& path, const UnsavedText& unsaved);

struct FiledLaunch {
    std::string file;
    /// Its source is canonical.
    Launch launch;
};

/// Those of the launch files that can be read. One that is named as its source comes first.
std::vector<FiledLaunch> launchesAmong(const std::vector<ListedFile>& files,
                                       const UnsavedText& unsaved);

} // namespace clyde
