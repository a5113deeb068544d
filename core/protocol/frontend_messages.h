#pragma once

#include "model/checks.h"
#include "model/counts.h"
#include "model/device.h"
#include "model/item_values.h"
#include "model/launch.h"
#include "model/shadow.h"
#include "model/signature.h"
#include "model/site.h"
#include "model/source_index.h"
#include "model/trace_table.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What the session asks clyde-frontend. Each request names the type of its reply. All but
// `Analyse` are about the program that was analysed last.
namespace clyde::protocol {

struct Analysis {
    /// Macros that the source tests. If there are any, ask the device and analyse again.
    std::vector<std::string> macrosToAsk;
    std::vector<Finding> findings;
    std::vector<Signature> kernels;
    /// The user's own text with its includes resolved; empty if even that could not be done.
    std::string plainSource;
    /// False if Clang found an error, and so nothing can be rewritten.
    bool isAccepted = false;
    /// The errors go away with NDEBUG.
    bool hasErrorInAssertion = false;
    std::map<std::string, std::string> sources;
    /// Where `__LINE__` was expanded, to tell which file a bare line number belongs to.
    std::vector<Location> lineMacroUses;
};

struct Analyse {
    using Reply = Analysis;
    std::string source;
    std::map<std::string, std::string> unsavedText;
    std::vector<std::string> includes;
    Bindings defines;
    /// The options that the driver will get.
    std::vector<std::string> options;
    bool debug = true;
    unsigned addressBits = 64;
    DeviceMacros deviceMacros;
    /// For the editor: only `macrosToAsk`, `findings` and the names of `sources` are wanted.
    bool onlyDiagnoses = false;
};

/// What is known of one step before it runs, which lets the front end leave out checks.
struct StepFacts {
    std::string kernel;
    NDRange range;
    std::uint64_t maxGroupSize = 1;
    /// For each parameter: an integer's bits, a sampler's flags, or a buffer's size in bytes.
    std::vector<std::optional<std::uint64_t>> arguments;
    /// Pairs of parameters that are given the same buffer.
    std::vector<std::array<unsigned, 2>> aliases;
};

/// What a rewritten kernel takes after the user's parameters.
struct HiddenArgument {
    enum class Kind {
        Log,
        Zero,
        SizeOf,
        ObjectOf,
        FlagsOf,
        /// Zeroed memory that the host reads after the step.
        Results,
        /// Zeroed before each launch, and never read.
        Scratch,
        /// What is asked of a `Rewrite::Look`, as number `parameter` of `Asked`.
        Question,
        /// Which body of a screened kernel runs: 1 records failures, and 2 only flags them.
        Body,
        // The race check's.
        NearWords,
        NearCount,
        WindowFirst,
        WindowWords,
        GroupWords,
        FirstWordOf,
    };
    Kind kind = Kind::Log;
    /// The user's parameter that it describes.
    unsigned parameter = 0;
    unsigned object = 0;
};

struct Rewritten {
    std::string source;
    SiteTable table;
    std::vector<Note> unchecked;
    /// The places in the launched kernels and their helpers that go through a pointer or an index.
    std::uint64_t accesses = 0;
    std::map<std::string, std::vector<HiddenArgument>> hiddenArguments;
    /// Those that may be launched twice, as frontend/screen_pass.cpp describes.
    std::set<std::string> screenedKernels;
    ShadowTable shadow;
    CountTable counts;
    TraceTable trace;
    Type probedType;
};

constexpr char groupAnnouncement = 1;

/// The numbers that a look takes at run time, so that another question needs no new build.
///
///     Trace     the work-item's number, or none for another step; the statements to skip
///     Probe     the visit, or 0 for the last; whether this step is the one
///     Failures  0; whether this step is the one
///
/// The rest are the element that `Trace` and `Writers` watch: the hash of its object's name; the
/// first byte, or pixel; the number of bytes; and its barrier interval from 1, or 0 for any.
using Asked = std::array<std::uint64_t, 6>;

struct Rewrite {
    using Reply = Rewritten;
    Checks checks;
    /// With none, every kernel is checked and nothing is proved.
    std::vector<StepFacts> steps;
    bool useProofs = true;
    /// Uses no local memory, and makes the compiler fit the registers to each step's local size.
    bool isFrugal = false;
    /// Watches every loop for one that cannot end.
    bool watchLoops = false;
    /// Makes each work-group print `groupAnnouncement` as it starts.
    bool announcesGroups = false;
    /// Counts for a profile, with the strides; or for coverage, with the branches.
    enum class Counting { None, Work, Coverage } counting = Counting::None;
    /// What an extra run looks at. The last three mark the work-items in which `probe.line` fails;
    /// for `Races` and `UnsetReads`, the race check does that.
    enum class Look { None, Trace, Writers, Probe, Failures, Races, UnsetReads } look = Look::None;
    Probe probe;
    /// The watched element may be that of a race, or of a read of unset local memory.
    bool followsRaces = false;
    /// For the race check's second run: the first run's `ShadowedObject`s that had a race.
    std::set<unsigned> racyObjects;
    /// Of the device. PoCL runs the work-items of a group one after another, on one thread.
    std::uint64_t localMemory = UINT64_MAX;
    bool runsGroupsSerially = false;

    bool marksWithShadow() const { return look == Look::Races || look == Look::UnsetReads; }
};

struct Extents {
    /// For each parameter, how many bytes of it the kernel can reach, or 0 if that is not known.
    std::vector<std::uint64_t> bytes;
};

/// For guessing the size of a buffer that the user left out.
struct MeasureExtents {
    using Reply = Extents;
    StepFacts step;
};

struct LogFindings {
    std::vector<Finding> findings;
};

/// Moves the messages of a driver's build log to the user's own files.
struct LocateLog {
    using Reply = LogFindings;
    std::string log;
    bool isOfRewritten = false;
};

struct Place {
    Location where;
    std::vector<Note> macros;
    /// Its line copies a value in which some bytes are never set.
    bool copiesPadding = false;
};

struct Places {
    std::vector<Place> places;
};

/// Moves places in the rewritten text to the user's own files.
struct LocatePlaces {
    using Reply = Places;
    std::vector<Location> places;
};

struct IndexSource {
    using Reply = SourceIndex;
};

/// Needs no program.
struct ListBuiltins {
    using Reply = Builtins;
};

struct Disassembly {
    /// Empty if the binary holds no code that can be shown.
    std::string text;
};

/// Needs no program. It is the front end's job because that has LLVM.
struct Disassemble {
    using Reply = Disassembly;
    std::string binary;
};

using FrontendRequest = std::variant<Analyse, Rewrite, MeasureExtents, LocateLog, LocatePlaces,
                                     IndexSource, ListBuiltins, Disassemble>;

} // namespace clyde::protocol
