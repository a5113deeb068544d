#pragma once

#include "log/site.h"
#include "model/array.h"
#include "model/box.h"
#include "model/checks.h"
#include "model/device.h"
#include "model/item_values.h"
#include "model/launch.h"
#include "model/signature.h"
#include "model/source_index.h"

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
    /// The source's own `#define`s, which a size or an argument may name.
    Bindings macros;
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
    /// For the editor: only `macrosToAsk`, `findings`, `kernels` and `sources` are wanted.
    bool onlyDiagnoses = false;
};

/// Of a buffer or an image that a parameter is given.
struct BufferFacts {
    /// The same in all steps.
    unsigned index = 0;
    std::string name;
    BufferAccess access = BufferAccess::ReadWrite;
    /// Before the first step, nothing has written it.
    bool isUnset = false;
    /// Of an image: OpenCL's codes.
    unsigned channelOrder = 0;
    unsigned channelType = 0;
    /// The parameter points into the middle of shared virtual memory. Its size is what is left.
    bool isInterior = false;

    bool operator==(const BufferFacts&) const = default;
};

/// The mark of an element of an unset buffer that nothing has written; see checks/uninit/marks.cl.
constexpr unsigned lastBufferMark = 63;
inline std::uint8_t markOf(const BufferFacts& buffer)
{
    return static_cast<std::uint8_t>(buffer.isUnset ? std::min(buffer.index + 1, lastBufferMark)
                                                    : 0);
}

/// The least that each fact can be, of a step that stands for many launches.
struct LeastFacts {
    Size3 global{1, 1, 1};
    Size3 offset{};
    std::vector<std::optional<std::uint64_t>> arguments;
};

/// What is known of one step before it runs, which lets the front end leave out checks.
struct StepFacts {
    std::string kernel;
    NDRange range;
    std::uint64_t maxGroupSize = 1;
    /// For each parameter: an integer's bits, a sampler's flags, a buffer's size in bytes, or an
    /// image's in pixels.
    std::vector<std::optional<std::uint64_t>> arguments;
    /// Pairs of parameters that are given the same buffer.
    std::vector<std::array<unsigned, 2>> aliases;
    /// The last group along an axis may be smaller than the others.
    bool mayBeUneven = false;
    /// By parameter.
    std::map<unsigned, BufferFacts> buffers;
    /// If set, the global size, the offset and the arguments above are the most that they can be.
    std::optional<LeastFacts> least;
    /// The bytes of the vectors and structs among the arguments, where they are known.
    std::map<unsigned, std::vector<std::uint8_t>> composites;

    const Size3& leastGlobal() const { return least ? least->global : range.global; }
    const Size3& leastOffset() const { return least ? least->offset : range.offset; }
    const auto& leastArguments() const { return least ? least->arguments : arguments; }
};

/// What a rewritten kernel takes after the user's parameters.
struct HiddenArgument {
    enum class Kind {
        Log,
        /// A word that a twin sets when it has written to its log, and that is cheap to look at.
        Bell,
        /// The launch's stamp, as a call path.
        Stamp,
        Zero,
        SizeOf,
        /// Of all the memory that an interior pointer lies in, and how far into it.
        WholeSizeOf,
        OffsetOf,
        ObjectOf,
        FlagsOf,
        /// The buffer's `BufferAccess`.
        AccessOf,
        /// A mark for each `object` bytes of the buffer, or for each pixel. They last from step to
        /// step.
        MarksOf,
        /// Zeroed bits, two for each byte or pixel, that tell what the launch reads and writes.
        TouchesOf,
        /// `object` words for each work-group, for the pass with this number.
        GroupMemory,
        /// Zeroed memory that the host reads after the step.
        Results,
        /// Zeroed before each launch, and never read.
        Scratch,
        /// Anything else that one pass needs. The pass's own runs supply it.
        Own,
    };

    Kind kind = Kind::Log;
    /// The user's parameter that it describes; for `Own`, the pass's number for it.
    unsigned number = 0;
    unsigned object = 0;
};

struct Rewritten {
    std::string source;
    SiteTable table;
    std::vector<Note> unchecked;
    /// The places in the launched kernels and their helpers that go through a pointer or an index.
    std::uint64_t accesses = 0;
    std::map<std::string, std::vector<HiddenArgument>> hiddenArguments;
    /// It only notes that something has failed; see checks/screen/screen_pass.cpp.
    bool isScreen = false;
    /// Those with no room for more parameters. Their hidden numbers come last, in one buffer.
    std::set<std::string> packedKernels;
    /// The first word of the results says how many of them are worth reading.
    bool resultsTellLength = false;
    /// The barrier check could not be added where it was needed.
    bool leavesBarriersOpen = false;
    /// The parameters that a twin may write with no change to their marks.
    std::set<unsigned> writtenUnmarked;
    /// Those whose bits may not show all that it touches.
    std::set<unsigned> touchedUnseen;
};

/// What a rewritten program is for. All but the first are extra runs.
namespace purpose {

struct Run {};

/// The race check's second run, for the objects in which the first suspects a race.
struct Pinpoint {
    std::set<unsigned> objects;
};

/// For a profile, with the strides; or for coverage, with the branches.
enum class Count { Work, Coverage };

struct Trace {
    /// The watched element may be that of a race, or of a read of unset local memory.
    bool followsRaces = false;
    /// Local memory is copied into the trace after each barrier.
    bool showsLocalMemory = false;
};

struct Writers {};

/// Marks the work-items that have this finding.
struct Failing {
    FindingKind kind = FindingKind::Assertion;
    Location where;
    /// The race check finds it.
    bool needsShadow = false;
};

} // namespace purpose

using Purpose = std::variant<purpose::Run, purpose::Pinpoint, purpose::Count, purpose::Trace, Probe,
                             purpose::Writers, purpose::Failing>;

/// The device that a rewritten program must suit.
struct Target {
    DriverTraits driver;
    std::uint64_t localMemory = UINT64_MAX;
    std::uint64_t parameterBytes = UINT64_MAX;
    /// The checks may use no local memory, and the compiler must fit the registers to each step's
    /// local size.
    bool isShortOfRoom = false;
};

struct Rewrite {
    using Reply = Rewritten;

    Checks checks;
    /// With none, every kernel is checked and nothing is proved.
    std::vector<StepFacts> steps;
    Target target;
    Purpose purpose;
    bool usesProofs = true;
    /// The run can start again, with this turned off, if anything fails.
    bool mayScreen = false;
    /// For one that cannot end.
    bool watchesLoops = false;
    /// It is to run inside a user's program, in place of that program's kernel.
    bool isTwin = false;
    /// Memory may hold pointers into other memory than the arguments.
    bool hasForeignPointers = false;
    /// The parameters of which a twin notes each byte or pixel that it touches.
    std::set<unsigned> touched;

    /// Null if it has another purpose.
    template <typename Wanted>
    const Wanted* isFor() const
    {
        return std::get_if<Wanted>(&purpose);
    }
};

/// Finds the widest facts around the one step of a twin for which its text stays the same.
struct WidenFacts {
    using Reply = StepFacts;
    Rewrite rewrite;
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

/// For each parameter, counted from the start of its argument.
using Footprints = std::vector<std::vector<Footprint>>;

struct FindFootprints {
    using Reply = Footprints;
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

/// The analysis's warnings about barriers again, now that the shapes of the groups are known.
struct FindDivergence {
    using Reply = LogFindings;
    std::vector<StepFacts> steps;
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

/// Needs no program.
struct Format {
    using Reply = std::vector<TextEdit>;
    /// The nearest `.clang-format` is looked for from here.
    std::string path;
    std::string text;
    /// The first and the last, if not all of them.
    std::optional<std::array<unsigned, 2>> lines;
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

/// Needs no program. Gives several frames where calls were inlined, innermost first.
struct NameFrame {
    using Reply = std::vector<HostFrame>;
    std::string module;
    /// As the module's file has it.
    std::uint64_t address = 0;
};

using FrontendRequest = std::variant<Analyse, Rewrite, WidenFacts, MeasureExtents, FindFootprints,
                                     FindDivergence, LocateLog, LocatePlaces, IndexSource,
                                     ListBuiltins, Format, Disassemble, NameFrame>;

} // namespace clyde::protocol
