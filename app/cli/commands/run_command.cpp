#include "cli/commands/commands.h"
#include "cli/commands/measure_commands.h"
#include "cli/commands/progress_line.h"
#include "cli/options/launch_flags.h"
#include "cli/options/look_flags.h"
#include "cli/reports/json_report.h"
#include "cli/reports/sarif_report.h"
#include "cli/reports/saving.h"
#include "cli/reports/text_report.h"
#include "data/files/data_file.h"
#include "hosts/export.h"
#include "model/text.h"
#include "os/files.h"
#include "plan/launch_edits.h"
#include "tasks/compare_devices.h"

#include <fmt/core.h>
#include <thread>

namespace clyde {

using Verb = RunCommand::Verb;

Report runOnce(Session& session, const RunCommand& command, const ServedRun* served)
{
    LoadedLaunch loaded = loadLaunch(command.file, command.flags);
    Launch& launch = loaded.launch;
    ProgressLine progress;
    RunOptions options{.download = command.print,
                       .repeat = command.repeat,
                       .staysWarm = command.watches,
                       .usesProofs = command.usesProofs,
                       .onProgress = progress.sink()};
    if (served != nullptr) {
        if (served->sourceText)
            launch.unsavedText[launch.source] = *served->sourceText;
        launch.lentArrays = served->arrays;
        options.downloadsAll = command.verb != Verb::Tune;
        // A lent array never comes again, so a copy of it on the device would be of no use.
        options.staysWarm = served->arrays.empty();
        options.allocateResult = served->allocateResult;
    }
    Bindings saves;
    for (const std::string& save : command.save)
        options.download.push_back(
            saves.emplace_back(splitAssignment(save, "--save", "NAME=FILE")).name);

    if (command.verb == Verb::Tune && !options.download.empty())
        throw Refusal("`tune` gives no buffers. Add --save-launch, and run that");
    if (!command.compareDevice.empty() && questionsOf(command.look))
        throw Refusal("--compare does not go with --probe, --who-wrote, --who-failed or "
                      "--coverage: run them apart");
    Report report;
    if (command.verb == Verb::Build)
        report = session.build(launch);
    else if (const ExportFlags& flags = command.exported; command.verb == Verb::Export)
        report = exportLaunch(
            session, launch,
            {flags.target == "cpp" ? ExportRequest::Target::Cpp : ExportRequest::Target::PyOpenCl,
             flags.folder, flags.overwrites});
    else if (command.verb == Verb::Profile)
        report = profileAsAsked(session, launch, options, command.profile);
    else if (command.verb == Verb::Tune)
        report = tuneAsAsked(session, launch, options, command.tune);
    else if (const std::optional<Questions> questions = questionsOf(command.look))
        report = lookInto(session, launch, options, *questions);
    else if (command.compareDevice.empty())
        report = session.run(launch, options);
    else
        report =
            runOnTwoDevices(session, launch, options, command.compareDevice,
                            {command.absoluteTolerance, command.relativeTolerance, command.ulps});
    report.findings.insert(report.findings.begin(), loaded.warnings.begin(), loaded.warnings.end());
    report.program.sources.try_emplace(launch.source);

    if (!command.saveLaunch.empty() && report.status() != Status::Error)
        writeOrReport(report,
                      [&] { writeLaunchFile(withGuesses(launch, report), command.saveLaunch); });
    if (!command.saveSource.empty() && !report.program.builtSource.empty())
        writeOrReport(report,
                      [&] { os::writeFile(command.saveSource, report.program.builtSource); });
    for (const Binding& save : report.timings ? saves : Bindings())
        writeOrReport(
            report, [&] { saveDataFile(save.text, save.name, *report.buffer(save.name)->after); });
    return report;
}

namespace {

using Stamps = std::map<std::string, std::string>;

Stamps restamped(Stamps stamps)
{
    for (auto& [path, stamp] : stamps)
        stamp = os::fileStamp(path);
    return stamps;
}

/// Polls, which also sees a file that an editor replaces, or one on a network drive.
[[noreturn]] void watch(Session& session, const RunCommand& command)
{
    for (Stamps stamps{{command.file, ""}};;) {
        // Taken before the run, so that a change during it is not missed.
        stamps = restamped(stamps);
        Report report;
        writeOrReport(report, [&] { report = runOnce(session, command); });
        for (const auto& [path, text] : report.program.sources)
            stamps.try_emplace(path, os::fileStamp(path));
        for (const std::string& path : report.dataFiles)
            stamps.try_emplace(path, os::fileStamp(path));
        writeSarifIfAsked(report, command.flags.sarifFile);
        // What the run itself wrote is no reason to run again.
        for (const std::string& save : command.save)
            stamps.erase(splitAssignment(save, "--save", "NAME=FILE").text);
        if (stamps.contains(command.saveLaunch))
            stamps[command.saveLaunch] = os::fileStamp(command.saveLaunch);

        printRun(report, command.print);
        fmt::print("Watching {} for changes; Ctrl+C ends it.\n\n", counted(stamps.size(), "file"));
        static_cast<void>(std::fflush(stdout));
        do
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        while (stamps == restamped(stamps));
        // An editor may save in several steps.
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

} // namespace

int execute(const RunCommand& command, Output output)
{
    Session session;
    if (command.watches)
        watch(session, command);
    Report report;
    writeOrReport(report, [&] { report = runOnce(session, command); });
    writeSarifIfAsked(report, command.flags.sarifFile);
    if (output == Output::Json)
        fmt::print("{}\n", command.verb == Verb::Build ? buildJson(report)
                                                       : reportJson(report, command.print));
    else if (command.verb == Verb::Build)
        printBuild(report);
    else
        printRun(report, command.print);
    if (output == Output::Text && command.verb == Verb::Export && report.status() == Status::Ok)
        fmt::print("Wrote {0}. In that folder: {1}\n", command.exported.folder,
                   command.exported.target == "cpp"
                       ? "cmake -S . -B build && cmake --build build && build/run"
                       : "python3 run.py");
    return static_cast<int>(report.status());
}

} // namespace clyde
