#pragma once

#include "model/launch.h"
#include "model/report.h"
#include "run/run_options.h"

#include <memory>

namespace clyde {

struct PreparedLaunch;
struct SessionParts;

/// A launch in, a report out. Owns the helper processes, keeps them warm, and replaces one that
/// has failed. No call throws: whatever goes wrong is a finding. One thread makes all calls but
/// `stop`.
class Session {
public:
    Session();
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Those of this machine, or of the host that `device` names.
    DeviceList devices(const std::string& device = {});
    /// Also with their image formats, for which each device must be opened.
    DeviceList devicesInFull(const std::string& device = {});

    /// Those of one registered driver, as `os::installedDriverFiles` names it.
    DeviceList devicesOfDriver(const std::string& file);

    /// Only reads the source, for its kernels and their parameters.
    Report analyse(const Launch& launch);
    /// Reads the source and works out the work sizes and arguments; builds and runs nothing of it.
    Report plan(const Launch& launch);
    /// Builds every kernel with the launch's checks.
    Report build(const Launch& launch);
    Report run(const Launch& launch, const RunOptions& options = {});

    /// For a task of another kind than a run. Whatever it throws becomes a finding.
    using Task = std::function<void(PreparedLaunch&)>;
    Report perform(const Launch& launch, const RunOptions& options, const Task& task);

    /// For work that lasts longer than one call.
    SessionParts& parts() { return *parts_; }

    /// Ends the call in progress, and every later one, until `resume`. From any thread.
    void stop();
    void resume();

private:
    enum class Goal { Analyse, Plan, Build, Run, Task };

    Report attempt(Goal goal, Launch launch, const RunOptions& options, const Task& task = {});
    void pursue(Goal goal, const Launch& launch, const RunOptions& options, const Task& task,
                Report& report);

    std::unique_ptr<SessionParts> parts_;
};

} // namespace clyde
