#pragma once

#include "protocol/host_messages.h"
#include "protocol/journal.h"
#include "protocol/worker_messages.h"

// What the layer in a user's program tells `clyde check`. A process has two channels: one for
// requests, which name their reply, and one for notices, which then never wait behind a build.
namespace clyde::protocol {

struct KernelOffer {
    /// If there are any, ask the device with these options, and then ask again.
    std::vector<std::string> macrosToAsk;
    std::string options;
    /// Names this kernel of this program on this device, from now on.
    std::string id;
    Signature signature;
    /// Why it can have no twin.
    std::string problem;
    /// A replay of its launches can still check it.
    bool suitsReplay = false;
};

struct DescribeKernel {
    using Reply = KernelOffer;
    RecordedProgram program;
    std::string kernel;
    /// Only what a twin depends on is filled in.
    Device device;
    std::string driverVersion;
    DeviceMacros macros;
};

/// What a twin is wanted for, besides its launch's facts.
struct TwinKind {
    /// It proves what holds for launches like this one. Otherwise it serves nearly all.
    bool isLean = true;
    bool isShortOfRoom = false;
    bool hasForeignPointers = false;
    /// It names both sides of the races in these objects; in all, if it is empty.
    std::optional<std::set<unsigned>> pinpoints;
    /// As in `Rewrite`.
    std::set<unsigned> touched;

    bool operator==(const TwinKind&) const = default;
};

/// Where a site's own records lie in the log.
struct SiteRoom {
    enum class Use { Failure, Race, Loop };

    Use use = Use::Failure;
    std::uint32_t firstWord = 0;
    std::uint32_t recordWords = 0;
};

struct TwinOffer {
    /// The same for the same text, in every run.
    std::string id;
    /// The launches for which it is right.
    StepFacts condition;
    /// Empty if nothing can fail, so that the program's own kernel is its twin.
    std::string source;
    std::vector<HiddenArgument> hiddenArguments;
    bool isPacked = false;
    std::uint32_t headerWords = 0;
    std::uint32_t poolStart = 0;
    std::vector<SiteRoom> sites;
    /// As in `Rewritten`.
    std::set<unsigned> writtenUnmarked;
    std::set<unsigned> touchedUnseen;
    /// The race check's table, `packed`; empty if it has none.
    std::string shadow;
    /// Why there is none.
    std::string problem;
};

struct AskTwin {
    using Reply = TwinOffer;
    std::string kernel;
    StepFacts facts;
    TwinKind kind;
};

struct BuildPrepared {
    /// Why the twin is not to be built.
    std::string problem;
};

/// Before the layer builds a twin that has no binary in the cache. It may have one afterwards.
struct PrepareBuild {
    using Reply = BuildPrepared;
    std::string kernel;
    std::string twin;
};

/// After that build.
struct BuildEnded {
    std::string twin;
};

struct SeenLaunch {
    std::string kernel;
    /// Empty if none ran.
    std::string twin;
    std::uint64_t number = 0;
    std::uint32_t stamp = 0;
    NDRange range;
    /// Each parameter in turn: a value's bytes, and for any other its fact, in 8 bytes.
    std::string arguments;
    /// By parameter.
    std::map<unsigned, Shape> imageShapes;
    bool usesSharedMemory = false;
    CallStack stack;
};

/// Before its first launch.
struct TwinInUse {
    std::string kernel;
    std::string twin;
};

struct LeftOut {
    std::string kernel;
    std::string reason;
    /// Only this went unchecked, if it is not empty.
    std::string part;
};

/// The launch has ended, and some sites have failed in it for the first time.
struct Failed {
    SeenLaunch launch;
    /// Tells the logs of one process apart.
    std::uint64_t log = 0;
    std::vector<unsigned> sites;
    std::vector<std::uint64_t> words;
    /// Of a twin that pinpoints races.
    std::vector<std::uint64_t> results;
};

/// Sites that have failed before have done so again.
struct FailedAgain {
    std::uint64_t log = 0;
    std::map<unsigned, std::uint32_t> counts;
};

/// Sent after a second, at the time limit, and again each time that it has passed once more.
struct StillRunning {
    SeenLaunch launch;
    double seconds = 0;
    std::vector<std::uint64_t> words;
};

/// Only after `StillRunning`.
struct LaunchEnded {
    std::uint32_t stamp = 0;
};

/// The driver has been compiling a twin for its first launch for a while.
struct StillCompiling {
    std::string kernel;
};

struct PartEnded {
    /// The errors of this process since it last asked, as text; empty if there are none.
    std::string errors;
};

/// A part of the program, such as one test, is over. It goes with the notices, so that it comes
/// after them.
struct EndPart {
    using Reply = PartEnded;
};

using LayerMessage =
    std::variant<DescribeKernel, AskTwin, PrepareBuild, BuildEnded, TwinInUse, LeftOut, Failed,
                 FailedAgain, StillRunning, LaunchEnded, StillCompiling, Mistake, WentOn, Leak,
                 Unordered, Touched, AskUnproved, AskFootprints, Timed, EndPart>;

} // namespace clyde::protocol
