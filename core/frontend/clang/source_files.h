#pragma once

#include "source/embedded_source.h"

#include <map>
#include <memory>
#include <string>

namespace llvm::vfs {
class FileSystem;
}

namespace clyde::frontend {

/// Holds clyde.h, so that a kernel that includes it needs no copy.
constexpr std::string_view builtInFolder = "/<clyde>";

/// One name for one file in findings: "./inc/../a.h" is "a.h".
std::string tidyPath(std::string_view path);

struct SourceTexts {
    /// By absolute path.
    std::map<std::string, std::string> unsaved;
    /// Every file that was read, by its tidy path, as UTF-8 with "\n" line endings.
    std::map<std::string, std::string> read;
    /// Why the last file that could not be read, could not.
    std::string refusal;
    /// What Clang is given in place of a main file that is a host program.
    std::optional<EmbeddedSource> embedded;
};

/// The files as Clang should see them: unsaved text first, any encoding, and no pipe or device.
std::unique_ptr<llvm::vfs::FileSystem> makeSourceFileSystem(std::shared_ptr<SourceTexts> texts);
/// Only for one that was made so.
const SourceTexts& textsOf(const llvm::vfs::FileSystem& files);

} // namespace clyde::frontend
