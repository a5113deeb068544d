#pragma once

#include <string>

namespace clyde {

/// For a capture that the user has named no folder for. Also removes all but the last few that
/// have ended.
std::string newFolderInCache();

/// Goes with all that is in it, unless its path is cleared first.
struct OwnedFolder {
    std::string path;

    ~OwnedFolder();
};

} // namespace clyde
