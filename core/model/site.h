#pragma once

#include "model/finding.h"
#include "model/type.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clyde {

/// The layout of the log that a checked kernel writes, in 64-bit words. resources/device/record.cl
/// is the writing side.
///
///     header    32-bit counters: words taken from the pool, the stop flag, the local size
///               (three), then one for each site
///     own       for each site, room for its first `ownRecords` records
///     pool      further records of all sites, in the order of their arrival
///
/// A record is: site, call path, global id (three words), packed local size, then the values.
namespace failure_log {
constexpr std::uint32_t localSizeCounter = 2;
constexpr std::uint32_t firstSiteCounter = 5;
constexpr std::uint32_t ownRecords = 16;
/// A site's counter stops here, so that a failure in every work-item costs almost nothing.
constexpr std::uint32_t countLimit = 20000;
constexpr std::uint32_t poolWords = 1U << 20U;
constexpr std::uint32_t recordHeadWords = 6;
constexpr unsigned localSizeBits = 21;
} // namespace failure_log

/// A value in a site's records: one word for each lane.
struct SiteValue {
    std::string name;
    Scalar scalar = Scalar::ULong;
    unsigned lanes = 1;
    /// Preceded by a word that is zero when `&&`, `||` or `?:` skipped the value.
    bool mayBeSkipped = false;
};

/// An array whose length is part of its type, subscripted on the way to an access.
struct IndexedArray {
    /// As in the source: "tile", "p->v", "grid[y]".
    std::string text;
    /// The variable or field that holds it.
    std::string name;
    std::uint64_t length = 0;
};

/// Why a loop cannot end. `RunsLong` alone is no such reason: the loop may only be slow.
enum class LoopVerdict { Repeats = 1, Waits, NeverFalse, StepsOver, MovesAway, RunsLong };

/// A place in the source that can fail.
struct Site {
    enum class Kind {
        /// The values are the condition's operands.
        Assertion,
        /// The values are the index into each of `arrays`; then, if `elementSize` is not 0, the
        /// object, the byte offset in it, its size, and the number of bytes accessed.
        Access,
        /// The values are the coordinates and the image's size.
        ImageAccess,
        /// The values are the dividend and the divisor.
        Division,
        /// The values are the operands, and last the result.
        Nan,
        /// The values are a `LoopVerdict`, and then what the loop's exits depend on.
        Loop,
        /// The values are a `ShadowedObject`, the byte in it, and the barriers passed so far.
        Race,
        UnsetRead,
        /// No failure: a write to the element that is watched. It has no values.
        WatchedWrite,
    };

    Kind kind = Kind::Assertion;
    Location where;
    /// The macros that it came through.
    std::vector<Note> related;
    /// The expression, as the user wrote it.
    std::string text;
    std::vector<SiteValue> values;
    /// Index into `SiteTable::functions`.
    unsigned function = 0;
    /// Where its own records start, and the size of one.
    std::uint32_t firstWord = 0;
    std::uint32_t recordWords = 0;

    /// Of an access: "read", "write" or "update".
    std::string verb;
    std::vector<IndexedArray> arrays;
    std::uint64_t elementSize = 0;
    std::uint64_t alignment = 1;
    /// The image that is accessed, or the buffer that a NaN is stored in.
    std::string variable;
    /// The axis whose global id alone is the index, with no condition before the access.
    int unguardedAxis = -1;
};

/// Memory that a pointer can point into: a kernel's argument or a variable.
struct MemoryObject {
    std::string name;
    std::uint64_t elementSize = 1;
    bool isArgument = false;
};

/// Objects 0 and 1 stand for a null pointer, and for one that points into no known object.
constexpr std::uint32_t nullObject = 0;
constexpr std::uint32_t wildObject = 1;

/// The calls that reach a function are numbered, so that one number tells a whole call stack: a
/// call adds `firstPath` to its caller's number.
struct CallSite {
    Location where;
    unsigned caller = 0;
    std::uint64_t firstPath = 0;
};

struct FunctionEntry {
    std::string name;
    /// In the order of `firstPath`. In a kernel, path 0 is the launch itself.
    std::vector<CallSite> calls;
};

/// What is needed to read the log of one rewritten program.
struct SiteTable {
    std::vector<Site> sites;
    std::vector<MemoryObject> objects;
    std::vector<FunctionEntry> functions;
    std::uint32_t headerWords = 0;
    std::uint32_t poolStart = 0;
};

/// The calls that led to `function` on this path, innermost first.
std::vector<CallSite> callsTo(const SiteTable& table, unsigned function, std::uint64_t path);

} // namespace clyde
