#include "cli/commands/commands.h"
#include "cli/commands/progress_line.h"
#include "cli/options/launch_flags.h"
#include "cli/reports/json_report.h"
#include "cli/reports/junit_report.h"
#include "cli/reports/sarif_report.h"
#include "cli/reports/saving.h"
#include "cli/reports/text_report.h"
#include "data/stores/capture_index.h"
#include "hosts/check/program_check.h"
#include "model/text.h"
#include "os/files.h"

#include <filesystem>
#include <fmt/core.h>
#include <fstream>

namespace clyde {
namespace {

CaptureRequest requestOf(const ProgramCommand& command, Output output)
{
    if (command.words.empty())
        throw Refusal(fmt::format("Name the program after `--`: clyde {} -- ./program",
                                  command.checks ? "check" : "capture -o DIR"));
    CaptureRequest request{command.words, command.folder, {}, output == Output::Json};
    for (const std::string& list : command.kernels)
        for (const std::string& kernel : split(list, ','))
            request.filter.kernels.emplace_back(trim(kernel));
    if (!command.launches.empty() || command.checks)
        request.filter.launches =
            parseLaunchNumbers(command.launches.empty() ? "1-16" : command.launches);
    if (!command.sizeLimit.empty())
        request.filter.sizeLimit = parseByteSize(command.sizeLimit);
    return request;
}

std::string launchesText(std::uint64_t count)
{
    return fmt::format("{} launch{}", groupedDigits(count), count == 1 ? "" : "es");
}

/// On stderr, since stdout is the program's.
int capture(Session& session, const CaptureRequest& request, bool opensWindow)
{
    const Capture capture = captureProgram(session, request);
    for (const CapturedLaunch& launch : capture.launches)
        if (!launch.remark.empty())
            fmt::print(stderr, "clyde: launch {} of `{}`{} {}\n", launch.number, launch.kernel,
                       launch.file.empty() ? " cannot be replayed, because"
                                           : " is in " + launch.file + ";",
                       launch.remark);
    for (const std::string& remark : capture.remarks)
        fmt::print(stderr, "clyde: {}\n", remark);
    fmt::print(stderr, "clyde: captured {} of {} in {}{}\n", capture.writtenCount(),
               launchesText(capture.madeCount()), request.folder,
               capture.exitStatus == 0 ? "" : "; the program ended with " + capture.ending);
    if (!opensWindow || capture.writtenCount() == 0)
        return capture.exitStatus;
    const std::string file = capture.launches.size() == 1
                                 ? request.folder + "/" + capture.launches[0].file
                                 : captureIndexPath(request.folder);
    try {
        return execute(WindowCommand{file}, Output::Text);
    } catch (const Refusal& refusal) {
        fmt::print(stderr, "clyde: {} is not opened. {}\n", file, refusal.what());
        return capture.exitStatus;
    }
}

/// Refuses each mistake before the program runs.
CheckRequest checkRequestOf(Session& session, const ProgramCommand& command, Output output)
{
    // Not in the braces: GCC 12 destroys a member twice if a later one's initialiser throws.
    const Launch settings = loadLaunch("", command.flags).launch;
    CheckRequest request{
        .capture = requestOf(command, output),
        .settings = settings,
        .load = [&](const std::string& file) { return loadLaunch(file, command.flags).launch; },
        .buildTimeLimit = command.buildTimeLimit,
        .sourceRoots = command.sourceRoots,
        .isStrict = command.isStrict,
        .textOf = findingText,
        .onNotice = [](const std::string& text) { fmt::print(stderr, "clyde: {}\n", text); }};
    request.filter = request.capture.filter;
    if (command.launches.empty())
        request.filter.launches = parseLaunchNumbers("all");
    if (!command.flags.device.empty())
        chooseDevice(session.devices(command.flags.device), command.flags.device);
    for (const std::string& root : command.sourceRoots)
        if (!std::filesystem::is_directory(root))
            throw Refusal(
                fmt::format("--source-root takes a folder, and there is none at {}", root));
    if (!command.baselineFile.empty())
        request.baseline = readBaseline(command.baselineFile);
    if (!command.jsonLinesFile.empty())
        os::writeFileUnsynced(command.jsonLinesFile, "");
    request.onFinding = [&command](const Report& report, const Finding& finding) {
        fmt::print(stderr, "{}", findingText(report, finding));
        if (!command.jsonLinesFile.empty())
            std::ofstream(command.jsonLinesFile, std::ios::app)
                << findingLineJson(report, finding) + "\n";
    };
    return request;
}

void writeFiles(const ProgramCommand& command, ProgramCheck& check)
{
    Report& report = check.report;
    if (!command.savedBaselineFile.empty())
        writeOrReport(report,
                      [&] { writeBaseline(takeBaseline(report), command.savedBaselineFile); });
    if (!command.junitFile.empty())
        writeOrReport(report, [&] { os::writeFile(command.junitFile, junitXml(check)); });
    writeSarifIfAsked(report, command.flags.sarifFile, &check.capture);
}

} // namespace

int execute(const ProgramCommand& command, Output output)
{
    Session session;
    if (!command.checks)
        return capture(session, requestOf(command, output), command.opensWindow);

    ProgressLine progress;
    std::optional<ProgramCheck> check = checkProgram(
        session, checkRequestOf(session, command, output), {.onProgress = progress.sink()});
    progress.clear();
    if (!check)
        return 0;
    writeFiles(command, *check);
    if (output == Output::Json) {
        fmt::print("{}\n", checkJson(*check));
    } else {
        if (std::ranges::any_of(check->report.findings,
                                [](const Finding& each) { return each.launch.has_value(); }))
            fmt::print(stderr, "\nclyde: the program has ended. All that was found:\n");
        printFindings(check->report);
        fmt::print("{}", summaryOf(*check));
    }
    return static_cast<int>(check->report.status());
}

} // namespace clyde
