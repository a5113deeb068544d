#pragma once

#include "cli/lsp/workspace.h"

namespace clyde::lsp {

/// A request about one file, which changes nothing.
struct Question {
    Workspace& workspace;
    std::string path;
    const Json& parameters;

    std::size_t offset() const
    {
        return workspace.documents.offsetOf(path, parameters.at("position"));
    }
};

struct QuestionKind {
    const char* method;
    /// How the server announces it.
    const char* capability;
    Json options;
    Json (*answer)(const Question&);
};

const std::vector<QuestionKind>& questionKinds();

/// It takes a file's URI, a kernel's name or "" for a launch file, and a list of checks or "".
constexpr const char* runCommand = "clyde.run";
constexpr const char* stopCommand = "clyde.stop";

} // namespace clyde::lsp
