#include "cli/commands/commands.h"
#include "cli/reports/json_report.h"
#include "cli/reports/saving.h"
#include "cli/reports/text_report.h"
#include "cli/reports/times_report.h"
#include "os/files.h"

#include <fmt/core.h>

namespace clyde {

int execute(const ProfileProgramCommand& command, Output output)
{
    if (command.words.empty())
        throw Refusal("Name the program after `--`: clyde profile -- ./program");
    // Before the program runs, which may take long.
    if (!command.timelineFile.empty())
        const os::OutputFile trial(command.timelineFile);
    Session session;
    ProgramProfile profile = profileProgram(
        session, {.command = command.words, .keepsStdoutClear = output == Output::Json},
        !command.timelineFile.empty() || !command.windowFile.empty());
    if (!command.timelineFile.empty())
        writeOrReport(profile.report,
                      [&] { writeTraceEvents(profile.timeline, command.timelineFile); });
    if (!command.windowFile.empty())
        writeOrReport(profile.report, [&] {
            os::writeFileUnsynced(command.windowFile, packTimeline(profile.timeline));
        });
    if (output == Output::Json) {
        fmt::print("{}\n", programProfileJson(profile));
    } else {
        printFindings(profile.report);
        if (profile.times.builds.count > 0 || profile.report.status() != Status::Error)
            fmt::print("{}", timesText(profile.times));
    }
    return static_cast<int>(profile.report.status());
}

} // namespace clyde
