#pragma once

#include "model/array.h"
#include "model/checks.h"
#include "model/device.h"
#include "model/finding.h"
#include "model/item_values.h"
#include "model/profile.h"
#include "model/signature.h"
#include "model/tuning.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

class Trace;

/// An argument as it was used, given or guessed.
struct ArgumentReport {
    std::string name;
    std::string spec;
    bool isGuess = false;
    /// The name of the buffer that it is bound to, if it takes one.
    std::string buffer;
    /// Why it could not be used.
    std::string problem;
};

struct StepReport {
    std::string kernel;
    /// Nothing when the work size itself could not be worked out.
    std::optional<NDRange> range;
    bool globalIsGuess = false;
    bool localIsGuess = false;
    std::vector<ArgumentReport> arguments;
    std::uint64_t repeat = 1;
    double kernelMs = 0;
    /// What the driver chose, where it was left to and a debug run could tell.
    std::optional<Size3> chosenLocal;
    /// How far the data goes, if the global size is padded beyond it.
    std::optional<Size3> dataSize;
    /// A user's program has made it, so advice must not speak of SPECs and steps.
    bool isInProgram = false;
};

struct BufferReport {
    std::string name;
    SharedArray before;
    /// Null unless it was asked for, and the run came to its end.
    SharedArray after;
    SharedArray expected;
    bool isGuess = false;
    /// Whether a kernel that it is bound to appears to write it.
    bool isOutput = false;
};

struct Timings {
    /// By the clock: Clang, rewriting and the driver's build.
    double buildMs = 0;
    /// From profiling events.
    double uploadMs = 0;
    double kernelMs = 0;
    double downloadMs = 0;

    /// Some drivers give every event the time 0.
    bool areKnown() const { return kernelMs > 0; }
};

/// In the order of the exit statuses.
enum class Status { Ok, Findings, Error };

/// The source, as Clang and the driver took it.
struct ProgramReport {
    std::vector<Signature> kernels;
    /// The text of each file as it was compiled.
    std::map<std::string, std::string> sources;
    /// What the device has said about the macros that the source tests.
    DeviceMacros deviceMacros;
    /// The text that the driver was given.
    std::string builtSource;
    /// As the driver wrote it.
    std::string buildLog;
};

/// How far "No errors" reaches.
struct Checking {
    /// Those that really ran.
    Checks checks;
    std::vector<Note> unchecked;
    /// How many places in the checked source go through a pointer or an index.
    std::uint64_t accesses = 0;
};

/// Findings that are no failure.
struct Excused {
    /// The launch file expects them.
    std::vector<Finding> expectedFindings;
    /// A comment or the launch file says to ignore them.
    std::vector<Finding> silenced;
    /// A baseline has them.
    std::vector<Finding> known;
};

/// A buffer that agrees with its expected values.
struct Match {
    std::string buffer;
    double largestError = 0;

    /// "C matches, largest error 2e-6".
    std::string text() const;
};

/// What extra runs were asked to find out.
struct Answers {
    /// Two, if two work-items are compared.
    std::vector<std::shared_ptr<const Trace>> traces;
    /// The step of the first trace that was asked for.
    std::size_t traceStart = 0;
    /// That of the second, if it is the other side of a race.
    std::optional<std::size_t> partnerStart;
    std::vector<std::shared_ptr<const ProbedValues>> probes;
    std::optional<Counts> coverage;
    /// One for each place that wrote the element asked about, with its work-items as samples.
    std::optional<std::vector<Finding>> writers;
    /// One for each finding that was asked about.
    std::optional<std::vector<std::shared_ptr<const FailingItems>>> failingItems;
    std::optional<Profile> profile;
    std::optional<Tuning> tuning;
};

/// Of a launch that has frames.
struct FramesReport {
    std::uint64_t asked = 0;
    /// Those that have come to their end.
    std::uint64_t run = 0;
    /// The one that the steps, the answers and a profile are about.
    std::uint64_t current = 0;
    /// Of a simulation that is played: the first of the frames that the findings are about.
    std::optional<std::uint64_t> playedFrom;
};

struct Report {
    std::optional<Device> device;
    ProgramReport program;
    std::vector<StepReport> steps;
    std::optional<FramesReport> frames;
    std::vector<BufferReport> buffers;
    /// Data files that the launch read.
    std::vector<std::string> dataFiles;

    Checking checking;
    std::vector<Finding> findings;
    Excused excused;
    std::vector<Match> matches;
    std::string printed;
    /// Set once every step has run to its end.
    std::optional<Timings> timings;
    Answers answers;
    bool wasStopped = false;
    /// `--strict` fails it, for what is no error otherwise.
    bool failsStrictly = false;

    Status status() const;
    /// By its own name, or by that of a parameter that it is bound to.
    const BufferReport* buffer(std::string_view name) const;
};

std::string_view nameOf(Status status);

// The words that the terminal and the window share.

/// "step 2, sharpen".
std::string stepTitle(const Report& report, unsigned step);
/// " [frame 300, step 2, sharpen]", with as much as tells it apart; perhaps nothing.
std::string whenText(const Report& report, const Finding& finding);
/// "global 1024 (a guess), local 64".
std::string rangeText(const StepReport& step);
struct OutcomeWords {
    std::string noErrors = "No errors";
    std::string noChecks = "Nothing was checked.";
};
/// "2 errors. Checked: assert, bounds."
std::string outcomeText(const Report& report, const OutcomeWords& words = {});
/// "n = 1000, out = buffer[1000]".
std::string argumentsText(const StepReport& step);
std::string timingsText(const Timings& timings);

} // namespace clyde
