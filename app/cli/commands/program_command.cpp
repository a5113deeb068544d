#include "cli/commands/commands.h"
#include "cli/commands/progress_line.h"
#include "cli/options/launch_flags.h"
#include "cli/reports/json_report.h"
#include "cli/reports/sarif_report.h"
#include "cli/reports/text_report.h"
#include "hosts/program_check.h"
#include "model/text.h"

#include <fmt/core.h>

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
int capture(Session& session, const CaptureRequest& request)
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
    return capture.exitStatus;
}

} // namespace

int execute(const ProgramCommand& command, Output output)
{
    const CaptureRequest request = requestOf(command, output);
    Session session;
    if (!command.checks)
        return capture(session, request);

    // A mistake in these is refused before the program runs.
    loadLaunch("", command.flags);
    if (!command.flags.device.empty())
        chooseDevice(session.devices(command.flags.device), command.flags.device);
    ProgressLine progress;
    ProgramCheck check = checkProgram(
        session, request,
        [&](const std::string& file) { return loadLaunch(file, command.flags).launch; },
        {.onProgress = progress.sink()});
    progress.clear();
    writeSarifIfAsked(check.report, command.flags.sarifFile);
    const std::uint64_t made = check.capture.madeCount();
    if (output == Output::Json) {
        fmt::print("{}\n", checkJson(check));
    } else {
        printFindings(check.report);
        fmt::print("Checked {} of {}, and left out {}{}.\n{}\n", check.checked, launchesText(made),
                   groupedDigits(made - check.checked),
                   made > check.capture.launches.size() && command.launches.empty() &&
                           command.kernels.empty() && check.capture.remarks.empty()
                       ? "; --launches all takes every one"
                       : "",
                   outcomeText(check.report));
    }
    return static_cast<int>(check.report.status());
}

} // namespace clyde
