#pragma once

#include "cli/lsp/workspace.h"

#include <set>

namespace clyde::lsp {

/// Tells the editor what is wrong in each file: what Clang finds, and what the last run has found.
class Diagnostics {
public:
    explicit Diagnostics(Workspace& workspace) : workspace_(workspace) {}

    /// A finding with no place in a file goes to `home`.
    void takeRun(const Report& report, const Location& home);
    /// A run's findings are about the text that ran.
    void noteEdit(const std::string& path);
    /// Sends those of each file whose diagnostics have changed.
    void publish();

private:
    Json diagnosticOf(const Finding& finding, const char* source);
    Json readingOf(const std::string& path);

    Workspace& workspace_;
    std::vector<Finding> ofRun_;
    std::set<std::string> filesOfRun_;
    std::map<std::string, Json> published_;
};

} // namespace clyde::lsp
