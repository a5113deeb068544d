#include "cli/commands/commands.h"
#include "cli/options/launch_flags.h"
#include "cli/reports/junit_report.h"
#include "cli/reports/sarif_report.h"
#include "cli/reports/text_report.h"
#include "model/remote.h"
#include "model/text.h"
#include "os/files.h"
#include "tasks/expectations.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> findLaunchFiles(const std::vector<std::string>& paths)
{
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (!fs::is_directory(path)) {
            files.push_back(path);
            continue;
        }
        std::vector<std::string> found;
        for (const auto& entry : fs::recursive_directory_iterator(path))
            if (!entry.is_directory() && looksLikeLaunchFile(entry.path()))
                found.push_back(entry.path());
        if (found.empty())
            throw Refusal(fmt::format("{} has no launch files. `clyde run FILE.cl --save-launch "
                                      "NAME.toml` writes one",
                                      path));
        std::ranges::sort(found);
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

std::vector<std::string> devicesToTest(Session& session, const std::string& wanted)
{
    const DeviceList list = session.devices(wanted);
    const std::optional<RemoteAddress> remote = parseRemote(wanted);
    if ((remote ? remote->device : wanted) != "all" || list.devices.empty())
        return {chooseDevice(list, wanted).id()};
    std::vector<std::string> ids;
    ids.reserve(list.devices.size());
    for (const Device& device : list.devices)
        ids.push_back(device.id());
    return ids;
}

TestResult runTest(Session& session, const std::string& file, const LaunchFlags& flags)
{
    const auto start = std::chrono::steady_clock::now();
    TestResult result{file};
    try {
        const LoadedLaunch loaded = loadLaunch(file, flags);
        result.report = runAsTest(session, loaded.launch);
        result.report.findings.insert(result.report.findings.begin(), loaded.warnings.begin(),
                                      loaded.warnings.end());
    } catch (const Refusal& refusal) {
        result.report.findings = {refusal.finding};
    }
    result.report.buffers.clear();
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

} // namespace

int execute(const TestCommand& command, Output output)
{
    const std::vector<std::string> files = findLaunchFiles(command.paths);
    Session session;
    const std::vector<std::string> devices = devicesToTest(session, command.flags.device);
    std::FILE* progress = output == Output::Json ? stderr : stdout;

    std::vector<TestResult> results;
    Report outcome;
    LaunchFlags flags = command.flags;
    for (const std::string& device : devices) {
        flags.device = device;
        for (const std::string& file : files) {
            fmt::print(progress, "[{}/{}] {}{} ... ", results.size() + 1,
                       files.size() * devices.size(), file,
                       devices.size() > 1 ? " on " + device : "");
            static_cast<void>(std::fflush(progress));
            const Report& report = results.emplace_back(runTest(session, file, flags)).report;
            fmt::print(progress, "{}\n", report.status() == Status::Ok ? "ok" : "FAILED");
            if (output == Output::Text)
                printFindings(report);
            outcome.findings.insert(outcome.findings.end(), report.findings.begin(),
                                    report.findings.end());
            outcome.checking.unchecked.insert(outcome.checking.unchecked.end(),
                                              report.checking.unchecked.begin(),
                                              report.checking.unchecked.end());
        }
    }
    const auto passed = static_cast<std::size_t>(std::ranges::count_if(
        results, [](const TestResult& result) { return result.report.status() == Status::Ok; }));
    fmt::print(progress, "{} passed, {} failed\n", passed, results.size() - passed);
    writeSarifIfAsked(outcome, flags.sarifFile);
    if (!command.junitFile.empty())
        os::writeFile(command.junitFile, junitXml(results));
    if (output == Output::Json)
        fmt::print("{}\n", testsJson(results, outcome));
    return static_cast<int>(outcome.status());
}

} // namespace clyde
