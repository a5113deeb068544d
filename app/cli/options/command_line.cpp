#include "cli/options/command_line.h"

#include "model/finding.h"
#include "model/text.h"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

/// CLI11 would read "[1, 2]" as two values, and let one flag swallow the file's name after it.
void addRepeatable(CLI::App& app, const std::string& names, std::vector<std::string>& values,
                   const std::string& form, const std::string& help)
{
    app.add_option_function<std::string>(
           names, [&values](const std::string& value) { values.push_back(value); }, help)
        ->type_name(form)
        ->trigger_on_parse();
}

void addOptional(CLI::App& app, const std::string& names, std::optional<std::string>& value,
                 const std::string& form, const std::string& help)
{
    app.add_option_function<std::string>(
           names, [&value](const std::string& text) { value = text; }, help)
        ->type_name(form);
}

void addSeconds(CLI::App& app, const std::string& name, std::optional<double>& seconds,
                const std::string& help)
{
    const auto take = [&seconds, name](const std::string& text) {
        seconds = toDouble(parseNumber(text).value_or(0.0));
        if (!(seconds > 0))
            throw Refusal(fmt::format("{} takes seconds above 0, not `{}`", name, text));
    };
    app.add_option_function<std::string>(name, take, help)->type_name("SECONDS");
}

void addJsonFlag(CLI::App& app)
{
    app.add_flag("--json")->description("Print one JSON document, and nothing else, on stdout");
}

void addCheckFlags(CLI::App& app, LaunchFlags& flags)
{
    app.add_option("-d,--device", flags.device,
                   "P:D, P, gpu, cpu, part of a name, or ssh://host/P:D")
        ->type_name("D");
    addOptional(app, "--check", flags.checks, "LIST",
                fmt::format("Of {}; default: {}. all: all but deep",
                            join(mapped(allChecks(), &CheckInfo::name), ","),
                            join(namesOf(defaultChecks()), ",")));
    addOptional(app, "--deep-groups", flags.deepGroups, "all|ends|auto",
                "The deep check runs every work-group, or only the first and the last");
    addSeconds(app, "--timeout", flags.timeoutSeconds,
               "For the kernel's run, not its build; default 10, and 300 under deep");
    app.add_option("--sarif", flags.sarifFile, "Write the findings as SARIF, for code scanning")
        ->type_name("FILE");
    addJsonFlag(app);
}

void addLaunchFlags(CLI::App& app, LaunchFlags& flags)
{
    app.add_option("-k,--kernel", flags.kernel, "Needed only when the file has several")
        ->type_name("NAME");

    addOptional(app, "-g,--global", flags.global, "X[,Y[,Z]]", "Global size; also 64x64");
    addOptional(app, "-l,--local", flags.local, "X[,Y[,Z]]", "Local size; else the driver chooses");
    addOptional(app, "--offset", flags.offset, "X[,Y[,Z]]", "Global offset");
    addRepeatable(app, "-a,--arg", flags.arguments, "NAME=SPEC",
                  "One argument; the rest are guessed");
    addOptional(app, "--frames", flags.frames, "N",
                "Run the steps N times over, each time on the last one's buffers");
    addRepeatable(app, "--swap", flags.swaps, "A,B", "Exchange these buffers after each frame");
    addRepeatable(app, "-D", flags.defines, "NAME[=V]", "Define a macro");
    addRepeatable(app, "-I", flags.includes, "DIR", "Search a folder for includes");
    addOptional(app, "--options", flags.options, "\"...\"", "Further options for the compiler");
    app.add_flag_callback(
           "--debug", [&flags] { flags.debug = true; }, "Run with checks (the default)")
        ->trigger_on_parse();
    app.add_flag_callback(
           "--ndebug", [&flags] { flags.debug = false; }, "Define NDEBUG and rewrite nothing")
        ->trigger_on_parse();
    app.add_flag("--allow-python", flags.allowsPython,
                 "Let the launch file's NumPy references run, which are Python code");
    addCheckFlags(app, flags);
}

void addRunFlags(CLI::App& app, RunCommand& run)
{
    app.add_option("FILE", run.file,
                   "A kernel file (.cl), a launch file (.toml), or a program (.py, .c, .cpp) with "
                   "a kernel in a string")
        ->required();
    addLaunchFlags(app, run.flags);
    app.add_option("--repeat", run.repeat, "One warm-up, then N launches; the time is their median")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000));
    addRepeatable(app, "--print", run.print, "NAME", "Show a buffer after the run");
    addRepeatable(app, "--save", run.save, "NAME=FILE",
                  "Write a buffer as .npy, .csv, .png, .jpg, .tif, .exr or raw bytes");
    app.add_option("--save-launch", run.saveLaunch, "Write this launch as a launch file")
        ->type_name("FILE.toml");
    app.add_option("--save-source", run.saveSource, "Write the text that the driver is given")
        ->type_name("FILE");
}

void addRunOnlyFlags(CLI::App& app, RunCommand& run)
{
    CLI::Option* compare = app.add_option("--compare", run.compareDevice,
                                          "Run on this device too, and show where the two disagree")
                               ->type_name("D");
    app.add_option("--atol", run.absoluteTolerance, "Absolute tolerance for --compare")
        ->needs(compare);
    app.add_option("--rtol", run.relativeTolerance, "Relative tolerance for --compare")
        ->needs(compare);
    app.add_option("--ulp", run.ulps, "Tolerance for --compare, in units in the last place")
        ->needs(compare);
    app.add_flag("--watch", run.watches, "Run again whenever one of the files changes")
        ->excludes("--json");
    app.add_flag_callback(
        "--no-proofs", [&run] { run.usesProofs = false; },
        "Check even the accesses that are shown not to fail");
}

void addProfileFlags(CLI::App& app, ProfileFlags& flags)
{
    addSeconds(app, "--budget", flags.budgetSeconds,
               "The most time for the timed launches; default 2");
    app.add_flag("--times-only", flags.onlyTimes,
                 "Leave out the resources, the counts and the peaks");
    app.add_flag("--measure-peaks", flags.measuresPeaksAgain, "Measure the device's peaks again");
    app.add_flag("--pin", flags.pins, "Make this profile the kernel file's baseline");
    CLI::Option* baseline = app.add_option("--baseline", flags.baseline,
                                           "Compare with this profile instead of the pinned one")
                                ->type_name("FILE");
    app.add_option("--max-slowdown", flags.maxSlowdown,
                   "Fail if the median is more than this times the baseline's")
        ->type_name("RATIO")
        ->check(CLI::PositiveNumber)
        ->needs(baseline);
    app.add_option("--save-profile", flags.saveProfile, "Write this profile, for --baseline")
        ->type_name("FILE");
    app.add_option("--save-code", flags.saveCode, "Write the generated code: PTX, or LLVM's IR")
        ->type_name("FILE");
}

void addTuneFlags(CLI::App& app, TuneFlags& flags)
{
    addRepeatable(app, "--vary", flags.vary, "NAME=V1,V2", "Try these values of a define");
    addRepeatable(app, "--constraint", flags.constraints, "EXPR",
                  "Try only what meets this, such as 'TILE % lx == 0'");
    addSeconds(app, "--budget", flags.budgetSeconds,
               "For a space of more than 64 configurations; default 60");
    app.add_flag("--exhaustive", flags.isExhaustive, "Try everything, however long it takes");
    app.add_flag("--fresh", flags.startsAfresh, "Do not resume an unfinished search");
    app.add_option("--seed", flags.seed, "Of the search's random choices")->type_name("N");
    app.add_option("--csv", flags.csv, "Write all results as CSV")->type_name("FILE");
}

void addLookFlags(CLI::App& app, LookFlags& flags)
{
    addRepeatable(app, "--probe", flags.probes, "LINE:EXPR",
                  "The expression's value just after that line, in every work-item");
    app.add_option("--visit", flags.visit, "Which visit of the line a probe takes; default last")
        ->type_name("first|last|N");
    app.add_option("--who-wrote", flags.whoWrote,
                   "The lines and work-items that write this element")
        ->type_name("NAME[I]");
    app.add_option("--who-failed", flags.whoFailed,
                   "Every work-item that has a finding on this line")
        ->type_name("LINE");
    app.add_flag("--coverage", flags.wantsCoverage, "How many work-items reach each line");
    app.add_option_function<unsigned>(
           "--step", [&flags](unsigned step) { flags.step = step - 1; },
           "The step to trace or probe; default the last")
        ->type_name("N")
        ->check(CLI::PositiveNumber);
    app.add_option("--frame", flags.frame,
                   "The frame to look into, from 0; default the one in which the run ends")
        ->type_name("N");
}

void addTraceFlags(CLI::App& app, LookFlags& flags)
{
    app.add_option("--item", flags.item, "The work-item's global id")
        ->type_name("X[,Y[,Z]]")
        ->required();
    app.add_option("--versus", flags.versus, "Another work-item, to see where their paths part")
        ->type_name("X[,Y[,Z]]");
    app.add_flag("--local-memory", flags.showsLocalMemory, "Show local memory after each barrier");
    app.add_option("--around", flags.around,
                   "Of a trace that is too long, the part around this line's first visit")
        ->type_name("[FILE:]LINE");
    app.add_option("--from", flags.from, "Or the part from this step of it")
        ->type_name("N")
        ->check(CLI::PositiveNumber);
    addLookFlags(app, flags);
}

void addExportFlags(CLI::App& app, ExportFlags& flags)
{
    app.add_option("--to", flags.target, "A CMake project, or a Python script")
        ->required()
        ->check(CLI::IsMember({"cpp", "pyopencl"}));
    app.add_option("-o,--output", flags.folder, "The folder to write")
        ->type_name("DIR")
        ->required();
    app.add_flag("--force", flags.overwrites, "Replace files that are there and differ");
}

void addProgramCheckFlags(CLI::App& command, ProgramCommand& program)
{
    const auto addFile = [&](const char* name, std::string& path, const char* help) {
        command.add_option(name, path, help)->type_name("FILE");
    };
    addCheckFlags(command, program.flags);
    addSeconds(
        command, "--build-timeout", program.buildTimeLimit,
        "After this, a kernel whose checks are still being built runs unchecked; default 60");
    addRepeatable(command, "--source-root", program.sourceRoots, "DIR",
                  "Where the files are that the program pastes its source from");
    command.add_flag("--strict", program.isStrict,
                     "Also fail if the program does, or if a launch could not be checked");
    addFile("--baseline", program.baselineFile, "Known findings, which do not fail the run");
    addFile("--save-baseline", program.savedBaselineFile,
            "Write this run's findings as the known ones");
    addFile("--junit", program.junitFile, "Write JUnit XML, with a test for each kernel");
    addFile("--json-lines", program.jsonLinesFile,
            "Add a line of JSON for each finding, as it is found");
}

void addProgramCommands(CLI::App& app, ProgramCommand& program)
{
    for (const bool checks : {false, true}) {
        CLI::App& command = *(
            checks ? app.add_subcommand("check", "Run a program with every launch checked")
                   : app.add_subcommand("capture", "Record a program's launches as launch files"));
        command.group("Commands on a program")->callback([&program, checks] {
            program.checks = checks;
        });
        command.add_option("PROGRAM", "After `--`: the program and its arguments")
            ->expected(0, 1 << 20)
            ->allow_extra_args()
            ->each([](const std::string& word) {
                throw Refusal(fmt::format("Put `--` before the program: -- {} ...", word));
            });
        command
            .add_option("-o,--output", program.folder,
                        checks ? "Also capture launches into this folder" : "The folder to write")
            ->type_name("DIR")
            ->required(!checks);
        addRepeatable(command, "-k,--kernel", program.kernels, "NAME",
                      "Only these kernels; * stands for any text");
        command
            .add_option("--launches", program.launches,
                        fmt::format("Of each kernel: such as 7, 1-3,10- or all; default {}",
                                    checks ? "all, and 1-16 where they are captured" : "1-3"))
            ->type_name("LIST");
        command
            .add_option("--max-size", program.sizeLimit,
                        "Stop recording at this much data; default 4G")
            ->type_name("SIZE");
        if (checks)
            addProgramCheckFlags(command, program);
        else
            command.add_flag("--open", program.opensWindow,
                             "Then open what was captured in the window");
        command.footer(
            checks ? "Examples:\n  clyde check -- ./simulate --steps 10\n  clyde check --check all "
                     "--strict -- python3 solve.py"
                   : "Examples:\n  clyde capture -o launches -- ./simulate --steps 10\n  clyde "
                     "capture -o late -k 'blur*' --launches 100-102 -- python3 filter.py");
    }
}

void addKernelCommands(CLI::App& app, RunCommand& run)
{
    using enum RunCommand::Verb;
    const auto add = [&](RunCommand::Verb verb, const char* name, const char* job,
                         const std::string& examples) -> CLI::App& {
        CLI::App& command = *app.add_subcommand(name, job)->group("Commands on a kernel");
        addRunFlags(command, run);
        command.footer("Examples:\n  " + examples);
        command.callback([&run, verb] { run.verb = verb; });
        return command;
    };
    add(Build, "build", "Build, and list the kernels and their parameters",
        "clyde build blur.cl -D RADIUS=2 -I inc");
    addRunOnlyFlags(add(Run, "run", "Run with checks",
                        "clyde run add.cl -g 1024 -a 'a=iota[gx]' --print sum\n  clyde run blur.cl "
                        "-a src=@photo.png --save dst=blurred.png"),
                    run);
    addLookFlags(*app.get_subcommand("run"), run.look);
    addTraceFlags(add(Trace, "trace", "One work-item's path and values",
                      "clyde trace add.cl --item 1000 --versus 999"),
                  run.look);
    addProfileFlags(
        add(Profile, "profile", "Time a launch without checks, and say what limits it",
            "clyde profile blur.toml --save-profile base.json\n  clyde profile "
            "blur.toml --baseline base.json --max-slowdown 1.1\n\nWhere a whole program's time "
            "goes:\n  clyde profile [--timeline FILE.json] -- ./simulate"),
        run.profile);
    addTuneFlags(add(Tune, "tune", "Search local sizes and defines for the fastest correct launch",
                     "clyde tune blur.toml --vary UNROLL=1,2,4 --save-launch best.toml"),
                 run.tune);
    addExportFlags(add(Export, "export", "Write a host program that does the launch without Clyde",
                       "clyde export blur.toml --to cpp -o blur\n  clyde export add.cl -g 1024 "
                       "--to pyopencl -o add"),
                   run.exported);
}

void addDevicesCommand(CLI::App& app, DevicesCommand& devices)
{
    CLI::App& command = *app.add_subcommand("devices", "List and compare devices");
    command.add_option("HOST", devices.host, "ssh://[user@]host[:port], for another machine's");
    command.add_option("--pick", devices.pick, "Print `P D` of the one with the most memory")
        ->check(CLI::IsMember({"gpu", "cpu"}));
    command.add_flag("--all", devices.showsAll,
                     "Every property, the extensions and the image formats");
    addJsonFlag(command);
    command.footer("Examples:\n  clyde devices --pick gpu\n  clyde devices ssh://server");
}

void addTestCommand(CLI::App& app, TestCommand& test)
{
    CLI::App& command = *app.add_subcommand("test", "Run launch files against their expectations");
    command.add_option("PATH", test.paths, "Launch files, and folders to search for them")
        ->required()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    addLaunchFlags(command, test.flags);
    command.add_option("--junit", test.junitFile, "Write the results as JUnit XML")
        ->type_name("FILE");
    command.footer(
        "Examples:\n  clyde test kernels\n  clyde test kernels --device all --junit results.xml");
}

void addEditorCommands(CLI::App& app, FormatCommand& format, LspCommand& lsp)
{
    CLI::App& formatter =
        *app.add_subcommand("format", "Format kernels, by the nearest .clang-format");
    formatter.add_option("FILE", format.files, "Kernels and headers, which are changed in place")
        ->required()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    formatter.add_flag("--check", format.onlyChecks,
                       "Change nothing, and fail if a file would change");
    formatter.footer("Examples:\n  clyde format blur.cl\n  clyde format --check kernels/*.cl");
    CLI::App& server = *app.add_subcommand("lsp", "Serve an editor, on stdin and stdout");
    server.add_option("-d,--device", lsp.device, "Whose macros count, and where kernels run")
        ->type_name("D");
    server.add_flag("--stdio")->description("Changes nothing; some editors add it");
    server.footer("Examples:\n  clyde lsp --device ssh://server");
}

/// A mistyped command would otherwise open a window on a new file of that name.
void checkWindowFile(const std::string& file)
{
    if (file.empty() || contains(file, ".") || std::filesystem::exists(file))
        return;
    throw Refusal(fmt::format(
        "There is no command or file `{}`. {}", file,
        suggestName(file, {"devices", "doctor", "build", "run", "test", "profile", "tune", "trace",
                           "export", "capture", "check", "format", "lsp"})));
}

/// False if it has printed the help or the version.
bool parse(CLI::App& app, std::vector<std::string> words, const std::string& windowFile)
{
    try {
        std::ranges::reverse(words);
        app.parse(words);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        checkWindowFile(windowFile);
        const auto chosen = app.get_subcommands();
        throw Refusal(fmt::format("{}. See `{} {}--help`", error.what(), app.get_name(),
                                  chosen.empty() ? "" : chosen[0]->get_name() + " "));
    }
}

/// `profile` takes a program if `--` is not followed by a kernel or a launch file.
bool profilesProgram(const std::vector<std::string>& words)
{
    const auto mark = std::ranges::find(words, "--");
    if (words.empty() || words[0] != "profile")
        return false;
    if (mark == words.end())
        return std::ranges::any_of(
            words, [](const std::string& word) { return word.starts_with("--timeline"); });
    return mark + 1 == words.end() || !(mark[1].ends_with(".cl") || mark[1].ends_with(".toml"));
}

Command parseProgramProfile(const std::vector<std::string>& words)
{
    CLI::App app("Show where a whole program's time goes: clyde profile [OPTIONS] -- PROGRAM...",
                 "clyde profile");
    const auto mark = std::ranges::find(words, "--");
    ProfileProgramCommand command{{mark == words.end() ? mark : mark + 1, words.end()}};
    app.add_option("--timeline", command.timelineFile, "Write every call and command, for Perfetto")
        ->type_name("FILE.json");
    app.add_option("--for-window", command.windowFile)->group("");
    addJsonFlag(app);
    if (!parse(app, {words.begin() + 1, mark}, ""))
        return FinishedCommand();
    return command;
}

} // namespace

std::function<RunCommand(std::vector<std::string>)> kernelCommandParser()
{
    const auto app = std::make_shared<CLI::App>("", "clyde");
    const auto run = std::make_shared<RunCommand>();
    app->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app->require_subcommand(1);
    addKernelCommands(*app, *run);
    return [app, run](std::vector<std::string> words) {
        *run = {};
        parse(*app, std::move(words), "");
        return *run;
    };
}

Command parseCommandLine(std::vector<std::string> words)
{
    if (profilesProgram(words))
        return parseProgramProfile(words);
    CLI::App app("Run an OpenCL kernel with no host code. With no command, opens the window.",
                 "clyde");
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.set_version_flag("--version", "clyde " CLYDE_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(28);
    app.footer("Examples:\n  clyde blur.cl\n  clyde run add.cl -g 1024 --print sum");
    WindowCommand window;
    app.add_option("FILE", window.file, "A kernel or a launch file to open in the window");

    DevicesCommand devices;
    addDevicesCommand(app, devices);
    CLI::App& doctor =
        *app.add_subcommand("doctor", "Try each driver, and say what to do if it fails");
    addJsonFlag(doctor);
    doctor.footer("Examples:\n  clyde doctor --json");
    RunCommand run;
    addKernelCommands(app, run);
    TestCommand test;
    addTestCommand(app, test);
    ProgramCommand program;
    addProgramCommands(app, program);
    FormatCommand format;
    LspCommand lsp;
    addEditorCommands(app, format, lsp);
    app.add_subcommand("serve")->group("");
    // All that follows is the program's own, whatever it looks like.
    if (const auto mark = std::ranges::find(words, "--");
        mark != words.end() && (words[0] == "capture" || words[0] == "check")) {
        program.words.assign(mark + 1, words.end());
        words.erase(mark, words.end());
    }

    if (!parse(app, words, window.file))
        return FinishedCommand();
    if (app.got_subcommand("devices"))
        return devices;
    if (app.got_subcommand("doctor"))
        return DoctorCommand();
    if (app.got_subcommand("serve"))
        return ServeCommand();
    if (app.got_subcommand("format"))
        return format;
    if (app.got_subcommand("lsp"))
        return lsp;
    if (app.got_subcommand("test"))
        return test;
    if (app.got_subcommand("capture") || app.got_subcommand("check"))
        return program;
    if (!app.get_subcommands().empty())
        return run;
    checkWindowFile(window.file);
    return window;
}

} // namespace clyde
