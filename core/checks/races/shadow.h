#pragma once

#include "log/layout.h"
#include "model/array.h"
#include "model/finding.h"

#include <map>

namespace clyde {

// What the host must know of the race check in one rewritten program.

/// The second run's results, in 64-bit words: 32-bit counters, and then records. The first counter
/// is of the records. Then each ordered pair of slots has four: add 2 if the work-items are of two
/// groups, and 1 unless they stored the same value. race_pairs.cl writes it.
namespace race_log {

/// The path and the interval are those of the first work-item.
CLYDE_LAYOUT(Pair, Counter, Object, Byte, Path, Author, OtherAuthor, Interval);
/// What the shadow holds of one place's accesses to one granule.
CLYDE_LAYOUT(Entry, Word, Partners, Values, Lanes, LanePartner);
constexpr std::uint32_t records = 1U << 15U;
constexpr std::uint32_t recordsOfPair = 1024;

constexpr std::uint32_t entryWords(bool followsSubGroups)
{
    return followsSubGroups ? Entry::Size : Entry::Lanes;
}

constexpr std::uint64_t firstRecord(std::uint64_t slots)
{
    return slots * slots * 2 + 1;
}
} // namespace race_log

/// The results of a run that marks work-items: a word that is set if some may be missing, and then
/// a bit for each. race_marks.cl writes them.
namespace race_marks {
/// Before the shadow, for accesses that no other has raced with so far.
constexpr std::uint32_t waitingWords = 8U << 20U;
} // namespace race_marks

/// The check's own hidden arguments.
enum class ShadowArgument {
    NearWords,
    NearCount,
    WindowFirst,
    WindowWords,
    GroupWords,
    FirstWordOf,
    /// As many as the argument's `object` says.
    LocalWords
};

/// A buffer or a variable in which a race is possible.
struct ShadowedObject {
    std::string name;
    /// Nothing for a variable.
    std::optional<unsigned> parameter;
    /// Of a variable.
    std::uint64_t size = 0;
    Shape shape;
    std::uint64_t elementSize = 1;
    bool isLocal = false;
    /// Each of its pixels counts as one byte. Only the host knows its shape.
    bool isImage = false;
    /// Each `granule` bytes have `words` shadow words; none if this run leaves the object alone.
    std::uint64_t granule = 1;
    std::uint64_t words = 0;
    /// Otherwise the first run may suspect a race where there is none.
    bool firstRunIsExact = false;
    /// Local memory that every group uses in the same way, so that only the first is watched.
    bool isAlikeInAllGroups = false;
};

/// One place's use of one object, in the second run.
struct ShadowSlot {
    Location where;
    std::vector<Note> macros;
    unsigned function = 0;
    AccessKind kind = AccessKind::Read;
    bool isAtomic = false;
    bool isVolatile = false;
    bool isCopy = false;
    /// An atomic whose scope may be narrower than the device.
    bool hasScope = false;
    bool storesOtherLanes = false;
};

struct ShadowedKernel {
    std::vector<unsigned> objects;
    /// Synchronisation that the check cannot model.
    std::optional<Note> handMadeOrder;
    std::vector<Location> barriersWithoutGlobalFence;
    std::vector<Location> barriersWithoutLocalFence;
};

struct ShadowTable {
    std::vector<ShadowedObject> objects;
    /// Empty in the first run.
    std::vector<ShadowSlot> slots;
    std::map<std::string, ShadowedKernel> kernels;
    /// Local memory has its shadow in local memory.
    bool hasNearWords = false;
    /// After this many barriers a near word may take an old access for a new one.
    std::uint64_t nearIntervals = 0;
    /// The results are `race_marks`.
    bool marksItems = false;
};

} // namespace clyde
