#pragma once

#include "cli/lsp/documents.h"
#include "language/assistance.h"
#include "language/inspector.h"
#include "tasks/session.h"

#include <thread>

namespace clyde::lsp {

/// What Clang has made of one file.
struct Reading {
    Inspector::Question question;
    Inspector::Diagnosis diagnosis;
    SourceIndex index;
};

/// Reads the editor's files as their launches build them, and runs those launches. Only a run has a
/// thread of its own, so the editor gets its answers meanwhile.
class Workspace {
public:
    explicit Workspace(std::string device) : device_(std::move(device)) {}
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    void addFolder(std::string folder) { folders_.push_back(std::move(folder)); }
    /// After any change of text. `onDisk` says that files may have come or gone too.
    void forget(bool onDisk);

    /// Those beside `path`, and those of the editor's folders.
    std::vector<ListedFile> filesAround(const std::string& path);
    std::vector<FiledLaunch> launchesOf(const std::string& source);
    const Reading& read(const std::string& path);
    Assistance assistance(const std::string& path);

    /// Takes the place of a run in progress. `then` is called on the run's thread.
    void run(Launch launch, std::function<void(Report)> then);
    void stopRun();

    Documents documents;
    Inspector inspector;

private:
    Launch launchFor(const std::string& path);
    Launch withEditorsText(Launch launch) const;
    /// What the session finds in the source, too.
    std::vector<Finding> askDevice(Inspector::Question& question);

    std::string device_;
    std::vector<std::string> folders_;
    std::map<std::string, std::vector<ListedFile>> listings_;
    std::map<std::string, Reading> readings_;
    /// By the compiler's options.
    std::map<std::string, DeviceMacros> macros_;
    std::optional<Builtins> builtins_;
    bool hasToldOfDevice_ = false;
    /// The run's thread has the session while `isRunning_`.
    Session session_;
    std::atomic<bool> isRunning_ = false;
    std::thread run_;
};

} // namespace clyde::lsp
