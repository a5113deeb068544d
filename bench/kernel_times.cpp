// bench-kernel-times LAUNCH.toml DEVICE S ROUNDS MODE...
//
// Prints, for each mode, the median device time of the launch's last step in milliseconds. A mode
// is `ndebug`, or a list of checks that `unproved:` may precede. The modes take turns, so that a
// change in the machine's speed falls on all of them alike. With `build:` before it, a mode gives
// the time of one build after an edit instead. A launch with no variable S is another project's:
// what the checks find in it goes to stderr, and does not stop the measurement.

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "os/files.h"
#include "tasks/session.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

Report runOnce(Session& session, Launch launch, std::string_view mode, unsigned repeat,
               std::set<std::string>& told)
{
    constexpr std::string_view unproved = "unproved:";
    const RunOptions options{
        .repeat = repeat, .staysWarm = true, .usesProofs = !mode.starts_with(unproved)};
    mode.remove_prefix(options.usesProofs ? 0 : unproved.size());
    launch.debug = mode != "ndebug";
    launch.checks = launch.debug ? checksNamed(split(mode, ',')) : Checks();

    Report report = session.run(launch, options);
    const auto isUnexpected = [&](const Finding& finding) {
        return std::ranges::find(launch.expectedFindings, finding.kind, &ExpectedFinding::kind) ==
               launch.expectedFindings.end();
    };
    const bool isOurs = findBinding(launch.variables, "S") != nullptr;
    for (const Finding& finding : report.findings) {
        if (isOurs ? isUnexpected(finding) : report.status() == Status::Error)
            throw Refusal(finding);
        if (!isOurs && finding.kind != FindingKind::Build)
            told.insert(fmt::format("{} in line {}: {}", nameOf(finding.kind), finding.where.line,
                                    finding.message));
    }
    if (report.checking.checks != launch.checks || !report.checking.unchecked.empty())
        throw Refusal("not everything was checked");
    return report;
}

/// With the further runs that a failure brings, and without the steps that only set the last one
/// up.
double deviceTimeOf(const Report& report)
{
    return report.steps.size() > 1 ? report.steps.back().kernelMs
                                   : report.timings.value_or(Timings()).kernelMs;
}

void printTimes(const std::vector<std::string>& words)
{
    Launch launch = readLaunchFile(words.at(0)).launch;
    launch.device = words.at(1);
    launch.timeoutSeconds = 600;
    launch.expectedBuffers.clear();
    if (findBinding(launch.variables, "S") != nullptr)
        setBinding(launch.variables, "S", words.at(2));
    const unsigned long rounds = std::stoul(words.at(3));
    const std::vector<std::string> modes(words.begin() + 4, words.end());

    Session session;
    std::set<std::string> told;
    std::vector<std::vector<double>> times(modes.size());
    constexpr std::string_view build = "build:";
    for (unsigned long round = 0; round < rounds; ++round)
        for (std::size_t i = 0; i < modes.size(); ++i)
            if (!modes[i].starts_with(build))
                times[i].push_back(
                    deviceTimeOf(runOnce(session, launch, modes[i], rounds > 1 ? 3 : 0, told)));
    for (std::size_t i = 0; i < modes.size(); ++i) {
        if (!modes[i].starts_with(build))
            continue;
        launch.unsavedText[launch.source] =
            fmt::format("{}\ntypedef int edit{};\n", os::readBytes(launch.source), i);
        const Report report = runOnce(session, launch, modes[i].substr(build.size()), 0, told);
        times[i] = {report.timings.value_or(Timings()).buildMs};
    }
    for (const std::string& text : told)
        fmt::print(stderr, "{}\n", text);
    for (std::vector<double>& ofMode : times) {
        std::ranges::sort(ofMode);
        fmt::print("{}\n", ofMode.at(ofMode.size() / 2));
    }
}

} // namespace
} // namespace clyde

int main(int argc, char** argv)
{
    try {
        clyde::printTimes({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench-kernel-times: {}\n", error.what());
        return 2;
    }
}
