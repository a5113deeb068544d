#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// The command line as plain values, so that only one file compiles the parser.
namespace clyde {

/// The options of every command that takes a kernel. Each overrides the launch file.
struct LaunchFlags {
    std::string kernel;
    std::string device;
    std::optional<std::string> global;
    std::optional<std::string> local;
    std::optional<std::string> offset;
    std::optional<std::string> frames;
    std::vector<std::string> swaps;
    std::vector<std::string> arguments;
    std::vector<std::string> defines;
    std::vector<std::string> includes;
    std::optional<std::string> options;
    bool debug = true;
    bool allowsPython = false;
    std::optional<std::string> checks;
    std::optional<double> timeoutSeconds;
    std::optional<std::string> deepGroups;
    std::string sarifFile;
};

struct DevicesCommand {
    /// "ssh://host", or empty for this machine.
    std::string host;
    std::string pick;
    bool showsAll = false;
};

struct DoctorCommand {};

struct ProfileFlags {
    std::optional<double> budgetSeconds;
    bool onlyTimes = false;
    bool measuresPeaksAgain = false;
    bool pins = false;
    std::string baseline;
    double maxSlowdown = 0;
    std::string saveProfile;
    std::string saveCode;
};

struct TuneFlags {
    std::vector<std::string> vary;
    std::vector<std::string> constraints;
    std::optional<double> budgetSeconds;
    bool isExhaustive = false;
    bool startsAfresh = false;
    unsigned seed = 0;
    std::string csv;
};

struct LookFlags {
    std::optional<unsigned> step;
    std::string frame;
    std::string item;
    std::string versus;
    std::string around;
    std::uint64_t from = 1;
    std::vector<std::string> probes;
    std::string visit = "last";
    std::string whoWrote;
    std::string whoFailed;
    bool wantsCoverage = false;
    bool showsLocalMemory = false;
};

struct ExportFlags {
    std::string target;
    std::string folder;
    bool overwrites = false;
};

/// Every command that takes one kernel file or launch file.
struct RunCommand {
    enum class Verb { Build, Run, Profile, Tune, Trace, Export };

    Verb verb = Verb::Run;
    ProfileFlags profile;
    TuneFlags tune;
    LookFlags look;
    ExportFlags exported;
    std::string file;
    LaunchFlags flags;
    unsigned repeat = 0;
    std::vector<std::string> print;
    std::vector<std::string> save;
    std::string saveLaunch;
    std::string saveSource;
    std::string compareDevice;
    double absoluteTolerance = 0;
    double relativeTolerance = 0;
    unsigned ulps = 0;
    bool watches = false;
    bool usesProofs = true;
};

/// Runs the Python package's commands in one session.
struct ServeCommand {};

struct FormatCommand {
    std::vector<std::string> files;
    bool onlyChecks = false;
};

struct LspCommand {
    std::string device;
};

struct TestCommand {
    std::vector<std::string> paths;
    LaunchFlags flags;
    std::string junitFile;
};

/// `capture`, and `check`.
struct ProgramCommand {
    bool checks = false;
    std::vector<std::string> words;
    std::string folder;
    std::vector<std::string> kernels;
    std::string launches;
    std::string sizeLimit;
    LaunchFlags flags;
    bool opensWindow = false;
    bool isStrict = false;
    std::optional<double> buildTimeLimit;
    std::vector<std::string> sourceRoots;
    std::string baselineFile;
    std::string savedBaselineFile;
    std::string junitFile;
    std::string jsonLinesFile;
};

/// `profile -- PROGRAM`.
struct ProfileProgramCommand {
    std::vector<std::string> words;
    std::string timelineFile;
    /// The timeline as the window reads it.
    std::string windowFile;
};

struct WindowCommand {
    std::string file;
};

/// `--help` or `--version`, which has been printed.
struct FinishedCommand {};

using Command = std::variant<WindowCommand, DevicesCommand, DoctorCommand, RunCommand, TestCommand,
                             ProgramCommand, ProfileProgramCommand, ServeCommand, FormatCommand,
                             LspCommand, FinishedCommand>;

/// Refuses a mistake, and points at `--help`.
Command parseCommandLine(std::vector<std::string> words);

/// Of the commands on a kernel, for many calls: it sets up its options only once.
std::function<RunCommand(std::vector<std::string> words)> kernelCommandParser();

} // namespace clyde
