#pragma once

#include "model/finding_kind.h"
#include "model/ndrange.h"
#include "model/number.h"

#include <compare>
#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// A place in one of the user's files. Lines and columns count from 1, columns in bytes.
struct Location {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;

    auto operator<=>(const Location&) const = default;
};

/// A remark about a place: a caller, a macro's definition, a construct that was not checked.
struct Note {
    Location where;
    std::string message;

    auto operator<=>(const Note&) const = default;
};

enum class Severity { Error, Warning };

/// What an access does to memory. An update reads and writes.
enum class AccessKind { Read, Write, Update };

inline bool reads(AccessKind kind)
{
    return kind != AccessKind::Write;
}

inline bool writes(AccessKind kind)
{
    return kind != AccessKind::Read;
}

/// "read", "write" or "update".
std::string_view nameOf(AccessKind kind);

struct NamedValue {
    std::string name;
    /// One for a scalar.
    std::vector<Number> lanes;
};

/// The bytes of a buffer or an array that one access is about; of an image, the pixel.
struct Touch {
    std::uint64_t first = 0;
    std::uint64_t size = 0;
    /// How many barriers that fence this memory came before it, if that matters.
    std::optional<std::uint64_t> interval;
};

/// One work-item in which a site failed.
struct Sample {
    Size3 globalId{};
    Size3 localId{};
    Size3 groupId{};
    std::vector<NamedValue> values;
    /// False where only the values were recorded, as in the assertOpenCL convention.
    bool hasIds = true;
    /// In the finding's `buffer`: for a race, a read of unset local memory, and a writer.
    std::optional<Touch> touch;
    /// The global id of the other work-item of a race.
    std::optional<Size3> partner;
};

constexpr std::size_t mostSamples = 16;

/// Sorts ids as a launch numbers them, x fastest.
inline Size3 orderOf(const Sample& sample)
{
    return {sample.globalId[2], sample.globalId[1], sample.globalId[0]};
}

/// Leaves the first sample of each of the work-items with the lowest ids, in their order.
void keepLowestSamples(std::vector<Sample>& samples);

/// "i = 1000, n = 1000".
std::string valuesText(const std::vector<NamedValue>& values);

/// One call in the stack of a user's program. What is not known is empty, or 0.
struct HostFrame {
    std::string function;
    std::string file;
    unsigned line = 0;
    std::string module;
};

/// The innermost frame in the user's own code, or else in any with a line. May be null.
const HostFrame* usersFrameIn(const std::vector<HostFrame>& stack);

/// The first launch of a running program in which a site failed, or the call that was a mistake.
struct HostLaunch {
    /// Empty, and 0, for a call that concerns no launch.
    std::string kernel;
    std::uint64_t number = 0;
    /// Innermost first.
    std::vector<HostFrame> stack;
    /// A command line that captures this launch, and opens it in the window.
    std::string command;
    /// Of a mistake in the host's code: the stack of each of its `related` calls.
    std::vector<std::vector<HostFrame>> relatedStacks;
};

/// "main (host.c:18)".
std::string frameText(const HostFrame& frame);

/// How far a buffer is from its reference, and where.
struct Mismatch {
    std::uint64_t worstElement = 0;
    double largestError = 0;
    /// In units in the last place; for whole numbers, the same as `largestError`.
    double largestUlps = 0;
    /// Along each axis, the first and the last index at which an element differs.
    std::vector<std::uint64_t> from;
    std::vector<std::uint64_t> to;
};

struct Finding {
    FindingKind kind = FindingKind::Input;
    std::string message;
    Location where;
    Severity severity = Severity::Error;
    /// The likely cause, and its cure.
    std::string advice;
    /// The argument or array concerned, and the element of it.
    std::string buffer;
    std::optional<std::int64_t> element;
    /// The index of the launch's step.
    std::optional<unsigned> step;
    std::uint64_t count = 1;
    bool countIsExact = true;
    std::vector<Note> related;
    /// Sorted by global id, x fastest.
    std::vector<Sample> samples;
    /// Of the samples' ids.
    unsigned dimensions = 1;
    /// Work sizes that would run, when these were refused.
    std::vector<NDRange> fixes;
    /// The first so many of `related` are the other accesses of a race.
    unsigned otherAccesses = 0;
    /// A warning of Clyde's own that a check is off, as opposed to one of a compiler's.
    bool isAboutChecks = false;
    /// Of a build error: the name at its place has been defined before.
    bool isRedefinition = false;
    /// For a kind that more than one check finds, if it is not as the kind's traits say.
    std::optional<Seen> seen;
    /// The kernel or helper that `where` lies in, if a check tells.
    std::string function;
    std::optional<HostLaunch> launch;
    /// The first in which it was found, if the launch has frames.
    std::optional<std::uint64_t> frame;
    std::optional<Mismatch> mismatch;
};

inline Seen seenOf(const Finding& finding)
{
    return finding.seen.value_or(traitsOf(finding.kind).seen);
}

/// Its own place, and those of a race's other accesses.
std::vector<Location> placesOf(const Finding& finding);

/// Whether it comes from a check on the device, which can tell every work-item that failed.
bool canListItems(const Finding& finding);

/// The finding in one line, as the terminal and the window show it.
std::string headline(const Finding& finding);

/// "work-item 7 (local 3, group 1): i = 7, n = 4".
std::string sampleText(const Sample& sample, unsigned dimensions);

/// Abandons a launch that cannot run. The session catches it and reports the finding as a value.
class Refusal : public std::exception {
public:
    explicit Refusal(Finding finding) : finding(std::move(finding)) {}
    /// A mistake in the user's input.
    explicit Refusal(std::string message, Location where = {})
        : finding{.message = std::move(message), .where = std::move(where)}
    {
    }

    const char* what() const noexcept override { return finding.message.c_str(); }

    Finding finding;
};

} // namespace clyde
