#include "command_line.h"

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

void addJsonFlag(CLI::App& app)
{
    app.add_flag("--json")->description("Print one JSON document, and nothing else, on stdout");
}

void addLaunchFlags(CLI::App& app, LaunchFlags& flags)
{
    app.add_option("-k,--kernel", flags.kernel, "Needed only when the file has several")
        ->type_name("NAME");
    app.add_option("-d,--device", flags.device, "P:D, P, gpu, cpu, or part of a name")
        ->type_name("D");
    addOptional(app, "-g,--global", flags.global, "X[,Y[,Z]]", "Global size; also 64x64");
    addOptional(app, "-l,--local", flags.local, "X[,Y[,Z]]", "Local size; else the driver chooses");
    addOptional(app, "--offset", flags.offset, "X[,Y[,Z]]", "Global offset");
    addRepeatable(app, "-a,--arg", flags.arguments, "NAME=SPEC",
                  "One argument; the rest are guessed");
    addRepeatable(app, "-D", flags.defines, "NAME[=V]", "Define a macro");
    addRepeatable(app, "-I", flags.includes, "DIR", "Search a folder for includes");
    addOptional(app, "--options", flags.options, "\"...\"", "Further options for the compiler");
    app.add_flag_callback(
           "--debug", [&flags] { flags.debug = true; }, "Run with checks (the default)")
        ->trigger_on_parse();
    app.add_flag_callback(
           "--ndebug", [&flags] { flags.debug = false; }, "Define NDEBUG and rewrite nothing")
        ->trigger_on_parse();
    addOptional(
        app, "--check", flags.checks, "LIST",
        "Of assert,bounds,division,nan,races,deep; default: the first three. all: all but deep");
    addOptional(app, "--deep-groups", flags.deepGroups, "all|ends|auto",
                "The deep check runs every work-group, or only the first and the last");
    app.add_option_function<std::string>(
           "--timeout",
           [&flags](const std::string& text) {
               flags.timeoutSeconds = toDouble(parseNumber(text).value_or(0.0));
               if (!(flags.timeoutSeconds > 0))
                   throw Refusal(fmt::format("--timeout takes seconds above 0, not `{}`", text));
           },
           "For the kernel's run, not its build; default 10, and 300 under deep")
        ->type_name("SECONDS");
    addJsonFlag(app);
}

void addRunFlags(CLI::App& app, RunCommand& run)
{
    app.add_option("FILE", run.file, "A kernel file (.cl) or a launch file (.toml)")->required();
    addLaunchFlags(app, run.flags);
    app.add_option("--repeat", run.repeat, "One warm-up, then N launches; the time is their median")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000));
    addRepeatable(app, "--print", run.print, "NAME", "Show a buffer after the run");
    addRepeatable(app, "--save", run.save, "NAME=FILE",
                  "Write a buffer as .npy, .csv, .png or raw bytes");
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

/// A mistyped command would otherwise open a window on a new file of that name.
void checkWindowFile(const std::string& file)
{
    if (file.empty() || contains(file, ".") || std::filesystem::exists(file))
        return;
    throw Refusal(fmt::format("There is no command or file `{}`. {}", file,
                              suggestName(file, {"devices", "build", "run", "test"})));
}

} // namespace

Command parseCommandLine(std::vector<std::string> words)
{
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
    CLI::App* devicesApp = app.add_subcommand("devices", "List and compare devices");
    devicesApp->add_option("--pick", devices.pick, "Print `P D` of the one with the most memory")
        ->check(CLI::IsMember({"gpu", "cpu"}));
    devicesApp->add_flag("--all", devices.showsAll,
                         "Every property, the extensions and the image formats");
    addJsonFlag(*devicesApp);
    devicesApp->footer("Example:\n  clyde devices --pick gpu");

    RunCommand run;
    CLI::App* buildApp =
        app.add_subcommand("build", "Build, and list the kernels and their parameters");
    addRunFlags(*buildApp, run);
    buildApp->footer("Example:\n  clyde build blur.cl -D RADIUS=2 -I inc");
    CLI::App* runApp = app.add_subcommand("run", "Run with checks");
    addRunFlags(*runApp, run);
    addRunOnlyFlags(*runApp, run);
    runApp->footer("Examples:\n  clyde run add.cl -g 1024 -a 'a=iota[gx]' --print sum\n"
                   "  clyde run blur.cl -a src=@photo.png --save dst=blurred.png");

    TestCommand test;
    CLI::App* testApp = app.add_subcommand("test", "Run launch files against their expectations");
    testApp->add_option("PATH", test.paths, "Launch files, and folders to search for them")
        ->required()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    addLaunchFlags(*testApp, test.flags);
    testApp->add_option("--junit", test.junitFile, "Write the results as JUnit XML")
        ->type_name("FILE");
    testApp->footer("Example:\n  clyde test kernels --device all --junit results.xml");

    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return FinishedCommand();
    } catch (const CLI::ParseError& error) {
        checkWindowFile(window.file);
        const auto chosen = app.get_subcommands();
        throw Refusal(fmt::format("{}. See `clyde {}--help`", error.what(),
                                  chosen.empty() ? "" : chosen[0]->get_name() + " "));
    }
    run.onlyBuilds = buildApp->parsed();
    if (devicesApp->parsed())
        return devices;
    if (buildApp->parsed() || runApp->parsed())
        return run;
    if (testApp->parsed())
        return test;
    checkWindowFile(window.file);
    return window;
}

} // namespace clyde
